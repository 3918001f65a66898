#include "support/window/font.hpp"
#include "support/window/window.hpp"

#define SDL_MAIN_HANDLED
#define SDL_DISABLE_IMMINTRIN_H // which is slow to compile
#include <SDL.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace support {
namespace {

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

/// Keeps SDL to X11 and Wayland. Its other drivers take over the console, or draw off the screen.
void choose_drivers() {
#ifndef __APPLE__
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER")) {
        throw NoWindow("there is no display");
    }
    SDL_SetHint("SDL_VIDEODRIVER", !is_set("WAYLAND_DISPLAY") ? "x11" : is_set("DISPLAY") ? "x11,wayland" : "wayland");
#endif
}

/// Starts SDL, and stops it in the destructor.
struct Video {
    explicit Video(bool close_on_signal) {
        choose_drivers();
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, close_on_signal ? "0" : "1");
        SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
        SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
        if (SDL_Init(SDL_INIT_VIDEO) != 0) {
            throw NoWindow(std::string("the display cannot be reached: ") + SDL_GetError());
        }
        // SDL turns SIGINT and SIGTERM into a request to close. The terminal going away must do the same.
        if (close_on_signal && std::signal(SIGHUP, [](int) { std::raise(SIGTERM); }) == SIG_IGN) {
            std::signal(SIGHUP, SIG_IGN); // under nohup
        }
    }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_Quit(); }
};

bool is_ascii(int character) { return character >= 0 && character < 0x80; }

/// The ASCII character, if any, that the key press just taken from the queue has typed. Only this shows what Shift and
/// AltGr do on the user's layout. SDL queues it right after the press.
std::optional<int> typed_ascii() {
    SDL_Event next;
    const bool typed = SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) == 1 &&
                       next.type == SDL_TEXTINPUT && is_ascii(next.text.text[0]);
    return typed ? std::optional(SDL_tolower(next.text.text[0])) : std::nullopt;
}

/// What the key in this place types on a US keyboard, or 0 if it is none that the programs use.
int us_character(SDL_Scancode place) {
    switch (place) {
    case SDL_SCANCODE_COMMA: return ',';
    case SDL_SCANCODE_PERIOD: return '.';
    case SDL_SCANCODE_LEFTBRACKET: return '[';
    case SDL_SCANCODE_RIGHTBRACKET: return ']';
    default: return place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z ? 'a' + (place - SDL_SCANCODE_A) : 0;
    }
}

int key_code(const SDL_Keysym& pressed) {
    switch (pressed.sym) {
    case SDLK_LEFT: return key::left;
    case SDLK_RIGHT: return key::right;
    case SDLK_UP: return key::up;
    case SDLK_DOWN: return key::down;
    case SDLK_KP_ENTER: return key::enter;
    case SDLK_KP_MINUS: return '-';
    case SDLK_KP_PLUS: return '+';
    default: break;
    }
    // A keyboard for another alphabet, such as Russian, has the US letters printed on its keys as well.
    return typed_ascii().value_or(is_ascii(pressed.sym) ? pressed.sym : us_character(pressed.scancode));
}

std::optional<Event> translate(const SDL_Event& event) {
    using Kind = Event::Kind;
    switch (event.type) {
    case SDL_QUIT: return Event{.kind = Kind::close};
    case SDL_WINDOWEVENT:
        return Event{.kind = event.window.event == SDL_WINDOWEVENT_LEAVE ? Kind::leave : Kind::exposed};
    case SDL_MOUSEMOTION: return Event{.kind = Kind::move, .at = {event.motion.x, event.motion.y}};
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return Event{.kind = event.type == SDL_MOUSEBUTTONDOWN ? Kind::press : Kind::release,
                     .at = {event.button.x, event.button.y},
                     .secondary = event.button.button != SDL_BUTTON_LEFT,
                     .shift = (SDL_GetModState() & KMOD_SHIFT) != 0};
    case SDL_MOUSEWHEEL: {
        Event wheel{.kind = Kind::wheel, .notches = event.wheel.y};
        SDL_GetMouseState(&wheel.at.x, &wheel.at.y);
        return wheel;
    }
    case SDL_KEYDOWN:
        return Event{.kind = Kind::key,
                     .key = key_code(event.key.keysym),
                     .control = (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0,
                     .shift = (event.key.keysym.mod & KMOD_SHIFT) != 0};
    default: return std::nullopt;
    }
}

class SdlWindow final : public Window {
public:
    explicit SdlWindow(const WindowOptions& options) : video_(options.close_on_signal) {
        const std::string_view driver = SDL_GetCurrentVideoDriver();
        if (driver == "offscreen" || driver == "dummy" || driver == "evdev") {
            throw NoWindow("there is no display");
        }
        if (driver == "x11") { // X11 can show our pixels directly, while OpenGL is slow without a GPU.
            SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
        }
        load_font();
        Size wanted = options.size;
        if (SDL_Rect screen{}; SDL_GetDisplayUsableBounds(0, &screen) == 0) {
            const int title_bar = screen.h / 20;
            wanted = {std::min(wanted.width, screen.w), std::min(wanted.height, screen.h - title_bar)};
        }
        window_.reset(SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       wanted.width, wanted.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIDDEN));
        if (!window_) {
            throw NoWindow(SDL_GetError());
        }
        SDL_SetWindowMinimumSize(window_.get(), wanted.width / 2, wanted.height / 2);
        SDL_EnableScreenSaver();
        SDL_StartTextInput();
    }

    [[nodiscard]] Size size() const override {
        Size size;
        SDL_GetWindowSize(window_.get(), &size.width, &size.height);
        return size;
    }

    void present(const Canvas& canvas) override {
        if (!std::exchange(shown_, true)) {
            SDL_ShowWindow(window_.get());
        }
        const SDL_Surface* surface = SDL_GetWindowSurface(window_.get());
        const Size size = canvas.size();
        if (surface == nullptr ||
            SDL_ConvertPixels(std::min(size.width, surface->w), std::min(size.height, surface->h),
                              SDL_PIXELFORMAT_RGB888, canvas.data(), size.width * int{sizeof(Colour)},
                              surface->format->format, surface->pixels, surface->pitch) != 0) {
            throw std::runtime_error(std::string("cannot draw in the window: ") + SDL_GetError());
        }
        SDL_UpdateWindowSurface(window_.get()); // It fails only amid a resize, and then an event asks for another.
    }

    std::optional<Event> next_event(std::chrono::milliseconds timeout) override {
        SDL_Event event;
        for (auto wait = static_cast<int>(timeout.count()); SDL_WaitEventTimeout(&event, wait) != 0; wait = 0) {
            if (event.type == SDL_TEXTEDITING && event.edit.text[0] != '\0') {
                SDL_StopTextInput(); // An input method, as for Japanese, is taking the keys. This gets them back.
            }
            if (const auto known = translate(event)) {
                return known;
            }
        }
        return std::nullopt;
    }

private:
    Video video_;
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
    bool shown_ = false;
};

} // namespace

std::unique_ptr<Window> open_window(const WindowOptions& options) { return std::make_unique<SdlWindow>(options); }

} // namespace support

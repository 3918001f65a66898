#include "support/window/font.hpp"
#include "support/window/window.hpp"

#include <cellwise/io/printable.hpp>

#include <boost/locale/encoding_utf.hpp>
#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>

namespace support {
namespace {

struct Glyph {
    /// How much of each pixel the glyph covers, from 0 to 255.
    cellwise::Grid<std::uint8_t> coverage;
    /// From the glyph's origin on the baseline to the top left pixel of `coverage`.
    Point bearing;
    /// From this glyph's origin to the next one's.
    int advance = 0;
};

/// Renders each glyph once for each size.
class Font {
public:
    explicit Font(const std::string& file) {
        FT_Library library = nullptr;
        FT_Init_FreeType(&library);
        library_.reset(library);
        if (FT_New_Face(library, file.c_str(), 0, &face_) != 0 || FT_Load_Char(face_, 'H', FT_LOAD_NO_SCALE) != 0 ||
            face_->glyph->metrics.height <= 0) {
            throw NoWindow("cannot read the font " + file);
        }
        capital_height_ = face_->glyph->metrics.height;
    }

    const Glyph& glyph(char32_t character, int size) {
        const auto [entry, is_new] = glyphs_[size].try_emplace(character);
        if (is_new) {
            entry->second = render(character, size);
        }
        return entry->second;
    }

private:
    /// FreeType measures in 64ths of a pixel.
    static constexpr int subpixels = 64;

    /// A glyph that cannot be rendered, such as one of size 0, is empty.
    Glyph render(char32_t character, int size) {
        const FT_F26Dot6 em = FT_F26Dot6{size} * subpixels * face_->units_per_EM / capital_height_;
        if (size <= 0 || FT_Set_Char_Size(face_, 0, em, 0, 0) != 0 ||
            FT_Load_Char(face_, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_NORMAL) != 0) {
            return {};
        }
        const FT_GlyphSlotRec& slot = *face_->glyph;
        Glyph result{.coverage = cellwise::Grid<std::uint8_t>(slot.bitmap.rows, slot.bitmap.width),
                     .bearing = {slot.bitmap_left, -slot.bitmap_top},
                     .advance = static_cast<int>((slot.advance.x + subpixels / 2) / subpixels)};
        for (const cellwise::Position p : result.coverage.extent().positions()) {
            result.coverage[p] = slot.bitmap.buffer[p.row * slot.bitmap.pitch + p.col];
        }
        return result;
    }

    std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library_{nullptr, FT_Done_FreeType};
    /// It belongs to `library_`.
    FT_Face face_ = nullptr;
    /// In the font's own units.
    FT_Pos capital_height_ = 0;
    /// By size, and then by character.
    std::unordered_map<int, std::unordered_map<char32_t, Glyph>> glyphs_;
};

Font& font() {
    static Font loaded(CELLWISE_FONT_FILE);
    return loaded;
}

std::u32string characters_of(std::string_view text) {
    return boost::locale::conv::utf_to_utf<char32_t>(cellwise::io::printable(text));
}

int width_of(std::u32string_view line, int size) {
    int width = 0;
    for (const char32_t character : line) {
        width += font().glyph(character, size).advance;
    }
    return width;
}

/// As much of `line` as fits in `room` pixels with an ellipsis after it.
std::u32string elided(const std::u32string& line, int size, int room) {
    constexpr char32_t ellipsis = U'\u2026';
    int width = font().glyph(ellipsis, size).advance;
    const auto end = std::ranges::find_if(
        line, [&](char32_t character) { return (width += font().glyph(character, size).advance) > room; });
    return std::u32string(line.begin(), end) + ellipsis;
}

} // namespace

bool has_font() { return true; }

void load_font() { font(); }

int text_width(std::string_view text, int size) { return width_of(characters_of(text), size); }

void draw_text(Canvas& canvas, Rect box, std::string_view text, TextStyle style) {
    std::u32string line = characters_of(text);
    const int least_size = style.size - style.size / 4; // Any smaller would look out of place beside other text.
    int size = style.size;
    while (size > least_size && width_of(line, size) > box.width) {
        --size;
    }
    if (width_of(line, size) > box.width) {
        line = elided(line, size, box.width);
    }
    const int spare = box.width - width_of(line, size);
    int x = box.x + (style.align == Align::left ? 0 : style.align == Align::right ? spare : spare / 2);
    const int baseline = box.y + (box.height + size) / 2;
    for (const char32_t character : line) {
        const Glyph& glyph = font().glyph(character, size);
        for (const cellwise::Position p : glyph.coverage.extent().positions()) {
            const Point pixel{x + glyph.bearing.x + static_cast<int>(p.col),
                              baseline + glyph.bearing.y + static_cast<int>(p.row)};
            canvas.blend(pixel, style.colour, glyph.coverage[p]);
        }
        x += glyph.advance;
    }
}

} // namespace support

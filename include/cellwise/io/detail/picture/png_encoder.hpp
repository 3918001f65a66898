// Pixels as a PNG with a palette.
#pragma once

#include <cellwise/io/detail/picture/raster.hpp>
#include <cellwise/io/detail/picture/stb.hpp>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <string>

namespace cellwise::io::detail::picture {

/// `body` is the chunk's type, then its data.
inline std::string png_chunk(std::string body) {
    const auto big_endian = [](std::size_t n) {
        return std::string{static_cast<char>(n >> 24), static_cast<char>(n >> 16), static_cast<char>(n >> 8),
                           static_cast<char>(n)};
    };
    const unsigned crc =
        stb::stbiw__crc32(reinterpret_cast<unsigned char*>(body.data()), static_cast<int>(body.size()));
    return big_endian(body.size() - 4) + body + big_endian(crc);
}

/// stb has no palettes, and a noisy picture in RGB is three times the size. Grey pixels are stored just as indices are,
/// so this has stb write a grey image, then changes its header and adds the palette.
inline std::string encode_png(const Pixels& pixels, std::span<const Rgb> colours) {
    const auto width = static_cast<int>(pixels.cols());
    int size = 0;
    const auto release = [](unsigned char* bytes) { std::free(bytes); };
    const std::unique_ptr<unsigned char, decltype(release)> bytes(
        stb::stbi_write_png_to_mem(pixels.data(), width, width, static_cast<int>(pixels.rows()), 1, &size));
    if (!bytes) {
        throw std::bad_alloc();
    }
    std::string png(reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size));

    constexpr std::size_t signature_bytes = 8;
    constexpr std::size_t header_bytes = 17; // "IHDR" and its data, between four bytes of length and four of checksum
    constexpr std::size_t colour_type_at = 13;
    std::string header = png.substr(signature_bytes + 4, header_bytes);
    header[colour_type_at] = 3;
    std::string table = "PLTE";
    for (const Rgb colour : colours) {
        table += {static_cast<char>(colour.red), static_cast<char>(colour.green), static_cast<char>(colour.blue)};
    }
    return png.replace(signature_bytes, header_bytes + 8, png_chunk(header) + png_chunk(table));
}

} // namespace cellwise::io::detail::picture

//! Images, made upright and small enough for every provider.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{self, CompressionType, PngEncoder};
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, RgbImage, RgbaImage};

use crate::{Content, damaged, metadata};

const SIDE: u32 = 2000;
const BYTES: usize = 1_400_000;
/// Above the 200 of the largest phone cameras.
const MEGAPIXELS: u64 = 250;

pub fn content(bytes: Vec<u8>, note: String) -> Content {
    let media_type = if bytes.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
    Content::Picture { media_type, bytes, note }
}

pub fn read(format: ImageFormat, bytes: Vec<u8>) -> Result<Content, String> {
    let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder().map_err(cause)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MEGAPIXELS * 1_000_000 {
        return Err(too_large());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    // Even a file that is kept is decoded: a provider would refuse a damaged one in every later request.
    let image = DynamicImage::from_decoder(decoder).map_err(cause)?;
    if width.max(height) <= SIDE && bytes.len() <= BYTES && metadata::is_bare(format, &bytes) {
        return Ok(content(bytes, format!("{width} × {height}")));
    }
    let mut image = within(image, SIDE);
    image.apply_orientation(orientation);
    let is_turned = matches!(orientation.to_exif(), 5..=8);
    let (width, height) = if is_turned { (height, width) } else { (width, height) };
    Ok(content(encode(image, format).map_err(cause)?, format!("{width} × {height}")))
}

fn cause(error: ImageError) -> String {
    match error {
        ImageError::Limits(_) => too_large(),
        ImageError::Unsupported(_) => "uses an image feature that Bobbin does not read. Convert it to PNG.".into(),
        _ => damaged("image"),
    }
}

fn too_large() -> String {
    format!("has more than {MEGAPIXELS} million pixels. Scale it down.")
}

fn within(image: DynamicImage, side: u32) -> DynamicImage {
    match image.width().max(image.height()) {
        longer if longer <= side => image,
        // Averaging is rougher but much faster, and does not show after the second step.
        longer if longer > 3 * side => within(image.thumbnail(2 * side, 2 * side), side),
        _ => image.resize(side, side, FilterType::CatmullRom),
    }
}

/// Lossless where it fits, which keeps a screenshot's text sharp. Otherwise quality gives way before size does.
fn encode(mut image: DynamicImage, original: ImageFormat) -> ImageResult<Vec<u8>> {
    if original != ImageFormat::Jpeg {
        image = if image.color().has_alpha() { image.into_rgba8().into() } else { image.into_rgb8().into() };
        let bytes = to_png(&image, CompressionType::Default)?;
        if bytes.len() <= BYTES {
            return Ok(bytes);
        }
    }
    let mut image = DynamicImage::from(on_white(image));
    loop {
        for quality in [88, 75, 60] {
            let mut bytes = Vec::new();
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality))?;
            if bytes.len() <= BYTES {
                return Ok(bytes);
            }
        }
        let side = image.width().max(image.height()) * 3 / 4;
        image = within(image, side);
    }
}

fn on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0;
        [red, green, blue].map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8).into()
    })
}

fn to_png(image: &DynamicImage, compression: CompressionType) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new_with_quality(&mut bytes, compression, png::FilterType::Adaptive))?;
    Ok(bytes)
}

/// A clipboard's pixels as a PNG file of the same size. It blocks while it compresses.
pub fn png_of(rgba: Vec<u8>, width: u32, height: u32) -> Result<Vec<u8>, String> {
    let fits = rgba.len() as u128 == 4 * u128::from(width) * u128::from(height);
    RgbaImage::from_raw(width, height, rgba)
        .filter(|_| fits)
        .and_then(|image| to_png(&image.into(), CompressionType::Fast).ok())
        .ok_or_else(|| "The copied image is empty or incomplete. Copy it again.".into())
}

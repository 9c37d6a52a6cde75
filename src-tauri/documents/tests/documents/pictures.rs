use std::io::Cursor;

use bobbin_documents::{Content, png_of};
use image::{DynamicImage, GenericImageView, ImageFormat, RgbImage};

use crate::files::{assert_refused, fixture, read};

crate::trials![scales_a_photo, turns_it_and_drops_metadata, keeps_what_is_fine, fits_noise, says_why_it_cannot];

fn picture(file: &[u8]) -> (&'static str, Vec<u8>, String) {
    let Content::Picture { media_type, bytes, note } = read(file).unwrap() else { panic!("text") };
    assert!(bytes.len() <= 1_400_000);
    (media_type, bytes, note)
}

fn saved(format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = RgbImage::from_fn(40, 30, |x, y| [x as u8 * 6, y as u8 * 8, 0].into());
    DynamicImage::from(image).write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn scales_a_photo() {
    let (media_type, bytes, note) = picture(&fixture("photo.jpg"));
    assert_eq!((media_type, note.as_str()), ("image/jpeg", "3000 × 2000"));
    assert_eq!(image::load_from_memory(&bytes).unwrap().dimensions(), (2000, 1333));
}

fn turns_it_and_drops_metadata() {
    let (_, bytes, note) = picture(&fixture("turned.jpg"));
    let image = image::load_from_memory(&bytes).unwrap();
    assert_eq!((image.dimensions(), note.as_str()), ((32, 64), "32 × 64"));
    assert!(image.get_pixel(16, 8)[0] > 200 && image.get_pixel(16, 56)[2] > 200);
    assert!(!bytes.windows(4).any(|window| window == b"Exif"));
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let (_, bytes, _) = picture(&[&saved(format)[..], b"a trailer"].concat());
        assert!(!bytes.ends_with(b"a trailer"));
    }
}

fn keeps_what_is_fine() {
    for file in [saved(ImageFormat::Png), saved(ImageFormat::Jpeg), png_of(vec![9; 24], 3, 2).unwrap()] {
        assert_eq!(picture(&file).1, file);
    }
    for format in [ImageFormat::Gif, ImageFormat::WebP, ImageFormat::Bmp] {
        let (media_type, bytes, _) = picture(&saved(format));
        assert_eq!((media_type, image::load_from_memory(&bytes).unwrap().dimensions()), ("image/png", (40, 30)));
    }
}

fn fits_noise() {
    let states = std::iter::successors(Some(1_u32), |state| Some(state.wrapping_mul(1_664_525).wrapping_add(1)));
    let noise = states.map(|state| (state >> 24) as u8).take(4 * 640 * 640).collect();
    assert_eq!(picture(&png_of(noise, 640, 640).unwrap()).0, "image/jpeg");
}

fn says_why_it_cannot() {
    assert_refused(b"\0\0\0\x18ftypheic\0\0\0\0", "Convert it to JPEG");
    assert_refused(&saved(ImageFormat::Png)[..80], "damaged");
    let mut vast = saved(ImageFormat::Gif);
    vast[6..10].fill(0xff);
    assert_refused(&vast, "million pixels");
    assert!(png_of(vec![0; 5], 1, 1).is_err() && png_of(Vec::new(), 0, 0).is_err());
}

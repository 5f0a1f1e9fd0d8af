//! A figure's SVG as PDF and PNG. Only the bundled font is used, so every machine writes the same bytes.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{Options, Tree};
use suitelab_model::{Error, Result};
use svg2pdf::{ConversionOptions, PageOptions};

/// An SVG's pixels to the inch.
const SCREEN_DPI: f32 = 96.0;
const PRINT_DPI: f32 = 300.0;
/// A larger figure gets a lower resolution, which bounds its time and memory. A4 at 300 dpi has 8.7 million.
const MOST_PIXELS: f32 = 30e6;
const INCHES_PER_METRE: f32 = 1.0 / 0.0254;

/// A format in which figures are written beside SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Vectors, with the font embedded.
    Pdf,
    /// 300 dots to the inch, or fewer if that would pass 30 million pixels.
    Png,
}

pub(crate) fn parse(svg: &str) -> Result<Tree> {
    static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())));
        Arc::new(fonts)
    });
    Tree::from_str(svg, &Options { fontdb: FONTS.clone(), ..Options::default() }).map_err(Error::system)
}

/// `svg` in each of `formats`, with the extension of its file.
pub(crate) fn convert(svg: &str, formats: &[Format]) -> Result<Vec<(&'static str, Vec<u8>)>> {
    if formats.is_empty() {
        return Ok(Vec::new());
    }
    let tree = parse(svg)?;
    let converted = |format: &Format| match format {
        Format::Pdf => Ok(("pdf", pdf(&tree)?)),
        Format::Png => Ok(("png", png(&tree)?)),
    };
    formats.iter().map(converted).collect()
}

/// svg2pdf lists resources of one kind in hash order. Figures need one of each: one font, and no opacity.
fn pdf(tree: &Tree) -> Result<Vec<u8>> {
    svg2pdf::to_pdf(tree, ConversionOptions::default(), PageOptions { dpi: SCREEN_DPI }).map_err(Error::system)
}

fn png(tree: &Tree) -> Result<Vec<u8>> {
    let size = tree.size();
    let scale = (PRINT_DPI / SCREEN_DPI).min((MOST_PIXELS / (size.width() * size.height())).sqrt());
    let (width, height) = ((size.width() * scale).ceil() as u32, (size.height() * scale).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| Error::system("the figure is too large for PNG"))?;
    // An opaque picture needs no conversion from premultiplied colours.
    pixmap.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let density = (scale * SCREEN_DPI * INCHES_PER_METRE).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: density, yppu: density, unit: png::Unit::Meter }));
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::FilterType::Up);
    let mut writer = encoder.write_header().map_err(Error::system)?;
    writer.write_image_data(pixmap.data()).and_then(|()| writer.finish()).map_err(Error::system)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(width: u32, height: u32, format: Format) -> Vec<u8> {
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='DejaVu Sans'>\
             <text x='4' y='20'>α ≤ 0.05</text></svg>"
        );
        convert(&svg, &[format]).unwrap().remove(0).1
    }

    #[test]
    fn two_inches_by_one_keep_their_size_and_their_text() {
        let pdf = String::from_utf8_lossy(&converted(192, 96, Format::Pdf)).into_owned();
        assert!(pdf.contains("/MediaBox [0 0 144 72]") && pdf.contains("+DejaVuSans") && pdf.contains("/FontFile2"));

        let png = converted(192, 96, Format::Png);
        let mut reader = png::Decoder::new(&png[..]).read_info().unwrap();
        let info = reader.info();
        assert_eq!((info.width, info.height, info.pixel_dims.unwrap().xppu), (600, 300, 11811));
        let mut pixels = vec![0; reader.output_buffer_size()];
        reader.next_frame(&mut pixels).unwrap();
        assert!(pixels.starts_with(&[255; 4]) && pixels.chunks(4).any(|pixel| pixel == [0, 0, 0, 255]));
    }

    #[test]
    fn a_huge_figure_gets_a_lower_resolution() {
        let png = converted(30_000, 4_000, Format::Png);
        assert_eq!(png::Decoder::new(&png[..]).read_info().unwrap().info().size(), (15_000, 2_000));
    }
}

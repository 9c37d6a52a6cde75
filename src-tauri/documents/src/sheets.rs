//! Spreadsheets as CSV, a line for each row.

use std::collections::BTreeSet;
use std::io::Cursor;

use bobbin_domain::counted;
use calamine::{Data, Error, ExcelDateTime, OdsError, Reader, SheetType, Sheets, XlsError};

use crate::kind::{Kind, LOCKED};
use crate::reader::{OUTPUT_BYTES, too_much_text};
use crate::{Document, Section, damaged};

pub const LABEL: &str = "sheet ";
const SKIP: &str = "[row ";

type Book<'a> = Sheets<Cursor<&'a [u8]>>;
/// A row, a column and the text there.
type Cell = (u32, u32, String);

pub fn read(kind: Kind, bytes: &[u8]) -> Result<Document, String> {
    let mut book = open(kind, Cursor::new(bytes)).map_err(cause)?;
    let mut sections = Vec::new();
    let mut room = OUTPUT_BYTES;
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet {
            let text = rows(cells(&mut book, &sheet.name).map_err(cause)?, room).ok_or_else(too_much_text)?;
            room -= text.len();
            sections.push(Section { label: format!("{LABEL}{}", sheet.name), text });
        }
    }
    Ok(Document { note: counted(sections.len(), "sheet"), sections })
}

fn open(kind: Kind, bytes: Cursor<&[u8]>) -> Result<Book<'_>, Error> {
    Ok(match kind {
        Kind::Xls => Sheets::Xls(Reader::new(bytes)?),
        Kind::Xlsb => Sheets::Xlsb(Reader::new(bytes)?),
        Kind::Ods => Sheets::Ods(Reader::new(bytes)?),
        _ => Sheets::Xlsx(Reader::new(bytes)?),
    })
}

fn cause(error: Error) -> String {
    match error {
        Error::Xls(XlsError::Password) | Error::Ods(OdsError::Password) => LOCKED.into(),
        Error::Ods(OdsError::CellLimitExceeded { .. }) => "has cells too far apart to read. Save it as .xlsx.".into(),
        _ => damaged("spreadsheet"),
    }
}

/// Cell by cell where the format allows it, since a range takes memory for its empty cells too.
fn cells(book: &mut Book, sheet: &str) -> Result<Vec<Cell>, Error> {
    let mut cells = Vec::new();
    let mut add = |(row, column), data| {
        cells.extend(Some(shown(data)).filter(|text| !text.is_empty()).map(|text| (row, column, text)));
    };
    match book {
        Sheets::Xlsx(book) => {
            let mut reader = book.worksheet_cells_reader(sheet)?;
            while let Some(cell) = reader.next_cell()? {
                add(cell.get_position(), cell.get_value().clone().into());
            }
        }
        Sheets::Xlsb(book) => {
            let mut reader = book.worksheet_cells_reader(sheet)?;
            while let Some(cell) = reader.next_cell()? {
                add(cell.get_position(), cell.get_value().clone().into());
            }
        }
        _ => {
            let range = book.worksheet_range(sheet)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                add((top + row as u32, left + column as u32), data.clone());
            }
        }
    }
    Ok(cells)
}

/// None if the text would take more than `room` bytes.
fn rows(mut cells: Vec<Cell>, room: usize) -> Option<String> {
    cells.sort_by_key(|cell| (cell.0, cell.1));
    cells.dedup_by_key(|cell| (cell.0, cell.1));
    let columns = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|cell| cell.1)));
    let mut text = String::new();
    let mut next_row = 0;
    for cells in cells.chunk_by(|one, other| one.0 == other.0) {
        let row = u64::from(cells[0].0);
        match row - next_row {
            empty @ 0..=2 => text += &"\n".repeat(empty as usize),
            _ => text += &format!("{SKIP}{}]\n", row + 1),
        }
        next_row = row + 1;
        let mut commas = 0;
        for (_, column, value) in cells {
            let place = columns.partition_point(|other| other < column);
            text.extend(std::iter::repeat_n(',', place - commas));
            commas = place;
            text += value;
        }
        text.push('\n');
        if text.len() > room {
            return None;
        }
    }
    Some(text)
}

/// The number of the next row, if this line stands for a run of empty ones.
pub fn skips_to(line: &str) -> Option<usize> {
    line.strip_prefix(SKIP)?.strip_suffix("]\n")?.parse::<u32>().ok().map(|row| row as usize)
}

fn shown(data: Data) -> String {
    match data {
        Data::String(text) => {
            let text = text.replace("\r\n", " ").replace(['\r', '\n'], " ");
            let needs_quotes = text.contains([',', '"']) || text.starts_with(SKIP);
            if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
        }
        Data::Float(value) => number(value),
        Data::Bool(value) => value.to_string().to_uppercase(),
        Data::DateTime(value) => moment(value),
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " "),
        other => other.to_string(),
    }
}

/// A spreadsheet shows 15 digits, which hides the noise of binary fractions.
fn number(value: f64) -> String {
    let rounded = if value.fract() == 0.0 { value } else { format!("{value:.14e}").parse().unwrap_or(value) };
    if rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

fn moment(value: ExcelDateTime) -> String {
    let days = value.as_f64();
    if value.is_duration() || (0.0..1.0).contains(&days) {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    // No date lies outside the years 1900 to 9999.
    if !(0.0..2_958_466.0).contains(&days) {
        return number(days);
    }
    let (year, month, day, hour, minute, second, milli) = value.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}

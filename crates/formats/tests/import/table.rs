//! Wide and long tables, in CSV and xlsx.

use std::io::{Cursor, Write};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitelab_formats::import::{self, Layout, TableOptions};
use suitelab_model::{Dataset, Matrix, Result};

fn read(name: &str, bytes: impl AsRef<[u8]>, flag: &str) -> Result<Dataset> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let mut options = TableOptions::default();
    match flag {
        "" => {}
        "turned" => options.tests_in_columns = true,
        "wide" => options.layout = Some(Layout::Wide),
        "long" => options.layout = Some(Layout::Long),
        "no Area" => options.ignored.push("area".into()),
        sheet => options.sheet = Some(sheet.into()),
    }
    Ok(import::table(&[path], &options)?.dataset)
}

/// A workbook from each sheet's name and the XML of its rows.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, text: String| {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        list += &format!("<sheet name='{name}' sheetId='{id}' r:id='r{id}'/>");
        links += &format!("<Relationship Id='r{id}' Type='{TYPES}/worksheet' Target='worksheets/{id}.xml'/>");
        add(&format!("xl/worksheets/{id}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    let root = format!("<Relationship Id='r' Type='{TYPES}/officeDocument' Target='xl/workbook.xml'/>");
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add("xl/workbook.xml", format!("<workbook xmlns:r='{TYPES}'><sheets>{list}</sheets></workbook>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    zip.finish().unwrap().into_inner()
}

/// Rows of a worksheet from plain CSV, starting at cell B2.
fn sheet_rows(csv: &str) -> String {
    let row = |(line, number): (&str, u32)| {
        let cell = |(text, column): (&str, char)| match text.parse::<f64>() {
            Ok(_) => format!("<c r='{column}{number}'><v>{text}</v></c>"),
            Err(_) => format!("<c r='{column}{number}' t='inlineStr'><is><t>{text}</t></is></c>"),
        };
        format!("<row r='{number}'>{}</row>", line.split(',').zip('B'..).map(cell).collect::<String>())
    };
    csv.lines().zip(2..).map(row).collect()
}

#[track_caller]
fn refused(read: Result<Dataset>, cause: &str) {
    let error = read.unwrap_err().to_string();
    assert!(error.contains(cause) && error.contains("help:"), "{error}");
}

#[test]
fn saved_forms_give_the_same_matrix() {
    let mut expected = Dataset::new(vec!["T1".into(), "T2".into()]);
    expected.faults = Some(Matrix::new(vec!["F1".into(), "F2".into()], [vec![0, 1], vec![1]]));
    for (text, flag) in [
        ("test,F1,F2\nT1,1,1\nT2,0,1\n", ""),
        ("\u{feff}Faults, run 2;;\r\n;;\r\nTEST CASE;F1;F2\r\nT1;×;TRUE\r\n;;\r\nT2;-;1,0\r\n", ""),
        ("Table 2.1, faults\nFault\tT1\tT2\nF1\tx\t\nF2\t*\tX\n", "turned"),
        (",T1,T2\nF1,1,0\nF2,1,1\n", "turned"),
        ("Fault,Test\nF1,T1\nF2,T1\nF2,T2\nF2,T2\n", ""),
        ("test,Description,F1,Notes,F2,cost\nT1,logs in,1,,1,1\nT2,,0,,1,1\n", ""),
        ("Fault,Title,T1,T2\nF1,off by one,1,0\nF2,x,1,1\n", "turned"),
        ("test,F1,Area,F2,time\nT1,1,cart,1,0.5\nT2,0,pay,1,1\n", "no Area"),
        ("test,Area,fault\nT1,cart,F1\nT1,cart,F2\nT2,pay,F2\n", "no Area"),
        ("test,Notes,fault,hits\nT1,,F1,1\nT1,again,F2,2\nT2,,F1,0\nT2,,F2,1\n", ""),
        (",test,F1,F2\n0,T1,1,1\n1,T2,0,1\n", ""),
        ("\"\",test,fault\n1,T1,F1\n2,T1,F2\n7,T2,F2\n", ""),
        ("test,fault\nT1,F1\nT1,F2\n\u{feff}test,fault\nT2,F2\n", ""),
        ("ID,test,F1,F2\n1,T1,1,1\n2,T2,0,1\n", ""),
        ("test,id,hits\nT1,F1,12\nT1,F2,1\nT2,F1,0\nT2,F2,x\n", ""),
    ] {
        assert_eq!(read("Faults.csv", text, flag).unwrap(), expected, "{text}");
    }
}

#[test]
fn a_long_table_with_zeros_leaves_absent_pairs_unknown() {
    let kills = read("kills.csv", "test,mutant,killed\na,M1,1\na,M2,0\nb,M2,1\n", "").unwrap().kills.unwrap();
    assert_eq!(kills, Matrix::new(vec!["M1".into(), "M2".into()], [[0], [1]]).with_unknown([vec![], vec![0]]));
}

#[test]
fn a_file_and_a_line_are_one_item() {
    for text in [
        "test,file,line\na,x.c,3\na,x.c,4\nb,y.c,3\nb,x.c,3\n",
        "Line,Hits,File,Test\n3,9,x.c,a\n4,1,x.c,a\n3,2,y.c,b\n3,1,x.c,b\n",
    ] {
        let dataset = read("line.csv", text, "").unwrap();
        let columns = ["x.c:3", "x.c:4", "y.c:3"].map(String::from).to_vec();
        assert_eq!(dataset.criteria["line"], Matrix::new(columns, [[0, 1], [0, 2]]));
        let places: Vec<_> =
            dataset.details.requirements.iter().map(|it| (&*it.criterion, &*it.file, it.line)).collect();
        assert_eq!(places, [("line", "x.c", 3), ("line", "x.c", 4), ("line", "y.c", 3)]);
    }
}

#[test]
fn doubt_and_bad_names_are_refused_with_the_cause() {
    for (text, flag, cause) in [
        ("test,line\na,1\nb,0\n", "", "could be wide or long"),
        ("test,R1\na,yes\nb,no\n", "", "could be wide or long"),
        ("Requirement,T1,T2\nR1,1,0\n", "", "--tests-in-columns"),
        ("Test,T1,T2\nR1,1,0\n", "", "columns, such as \"T1\", look like the tests"),
        ("test,R1,R2\nT1,1,0\n", "turned", "rows, such as \"T1\", look like the tests"),
        ("test,R1\na,1\na,0\n", "", ":3: test \"a\" has a second row"),
        ("test,R1\na,1\n,0\n", "", ":3: the row has no test name"),
        ("R,T1,T1\nR1,1,0\n", "turned", "two columns are named \"T1\""),
        ("R,,T2\nR1,1,0\n", "turned", "column 2 has no name"),
        ("test,R1,R2\na,1,2\n", "", "column \"R2\" has \"2\""),
        ("test,R1,Total\na,1,1\n", "", "the column \"Total\" seems to be a sum"),
        ("R,T1,T2\nR1,1,0\nTotal,1,0\n", "turned", ":3: the row \"Total\" seems to be a sum"),
        ("test,item,value\na,R1,1\na,R1,0\n", "", ":3: \"a\" and \"R1\" had another value"),
        ("test,item,value\na,R1,0.5\n", "", "the value is \"0.5\""),
        ("test,mutant,time\na,M1,12\na,M2,0\n", "", "column \"time\" is not known to hold"),
        ("test,mutant,survived\na,M1,1\n", "long", "column \"survived\" is not known to hold"),
        ("test,file,line\na,x.c,3-5\n", "", ":2: \"x.c:3-5\" is no line"),
        ("test,R1,R2,R3\na,1,Y,0\n", "", "column \"R2\" has \"Y\""),
        ("test,cost\na,1\nb,1\n", "", "--as costs"),
        ("test,requirements\na,\"R1, R2\"\nb,R2\n", "", "may be lists of items"),
        ("test,R1\n", "", "no row under its header"),
    ] {
        refused(read("m.csv", text, flag), cause);
    }
    refused(read("costs.csv", "test,time\na,\n", ""), "the cost of \"a\" is \"\"");
    refused(read("costs.csv", "test,time\na,1.5\nb,2\nSum,3.5\n", ""), "seems to be a sum");
    assert_eq!(read("costs.csv", "test,time\nproduct,1.5\nsum,2\n", "").unwrap().costs, Some(vec![1.5, 2.0]));
    let columns = |flag| read("m.csv", "test,line\na,1\nb,0\n", flag).unwrap().criteria["m"].columns().to_vec();
    assert_eq!([columns("wide"), columns("long")], [vec!["line"], vec!["1", "0"]]);
}

#[test]
fn a_workbook_names_its_sheets_and_refuses_far_cells_and_empty_formulas() {
    let rows = sheet_rows("test,cost\na,1.234");
    let two = workbook(&[("Notes", &sheet_rows("hello")), ("Empty", ""), ("Times", &rows)]);
    refused(read("costs.xlsx", &two, ""), "the sheets \"Notes\", \"Times\"");
    refused(read("costs.xlsx", &two, "Tims"), "did you mean \"Times\"");
    assert_eq!(read("costs.xlsx", &two, "times").unwrap().costs, Some(vec![1.234]));
    for (row, cause) in [
        ("<row r='1048576'><c r='XFD1048576'><v>1</v></c></row>", "row 1048576, column 16384 takes the sheet past"),
        ("<row r='4'><c r='C4'><f>C3</f></c></row>", "row 4, column 3 has a formula but no value"),
        ("<row r='7'><c r='C7'><v>1</v></c></row>", "costs.xlsx:7: the row has no test name"),
    ] {
        refused(read("costs.xlsx", workbook(&[("A", &(rows.clone() + row))]), ""), cause);
    }

    // The directory's first entry says that it unpacks to 2 GiB.
    let mut huge = workbook(&[("A", &rows)]);
    let entry = huge.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(2u32 << 30).to_le_bytes());
    refused(read("costs.xlsx", huge, ""), "limit of 1 GiB");
}

/// The cells as a wide, a turned and a long table, each with its flag.
fn layouts(rows: &[Vec<&str>]) -> [(String, &'static str); 3] {
    let (tests, items) = (0..rows.len(), 0..rows[0].len());
    let header = |letter, count| (0..count).map(|number| format!(",{letter}{number}")).collect::<String>();
    let mut wide = format!("test{}\n", header('R', items.len()));
    wide.extend(tests.clone().map(|test| format!("T{test},{}\n", rows[test].join(","))));
    let mut turned = format!("requirement{}\n", header('T', tests.len()));
    let mut long = "test,item,value\n".to_owned();
    for item in items {
        turned += &format!("R{item},{}\n", rows.iter().map(|row| row[item]).collect::<Vec<_>>().join(","));
        long.extend(tests.clone().map(|test| format!("T{test},R{item},{}\n", rows[test][item])));
    }
    [(wide, ""), (turned, "turned"), (long, "")]
}

fn cells() -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    let cell = prop::sample::select(&["0", "", "-", "1", "x", "TRUE", "?"][..]);
    (1..6usize).prop_flat_map(move |items| vec(vec(cell.clone(), items), 1..6))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_layout_and_form_gives_the_cells_back(rows in cells(), separator in "[,;\t]") {
        let names = |letter, count| (0..count).map(|number| format!("{letter}{number}")).collect::<Vec<_>>();
        let with = |marks: &'static [&str]| rows.iter().map(move |row| {
            (0..).zip(row).filter(move |(_, cell)| marks.contains(cell)).map(|(column, _)| column)
        });
        let mut expected = Dataset::new(names('T', rows.len()));
        let has_zeros = rows.iter().flatten().any(|cell| ["0", "-"].contains(cell));
        let unknown = with(if has_zeros { &["?", ""] } else { &["?"] });
        let matrix = Matrix::new(names('R', rows[0].len()), with(&["1", "x", "TRUE"])).with_unknown(unknown);
        expected.criteria.insert("m".into(), matrix);
        for (text, flag) in layouts(&rows) {
            let saved = format!("\u{feff}A title\n\n{text}").replace(',', &separator).replace('\n', "\r\n");
            let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            prop_assert_eq!(&read("m.txt", utf16, flag).unwrap(), &expected);
            prop_assert_eq!(&read("m.xlsx", workbook(&[("A", &sheet_rows(&text))]), flag).unwrap(), &expected);
        }
    }

    #[test]
    fn a_damaged_table_is_refused_by_name_or_stays_whole(rows in cells(), at: prop::sample::Index, byte: u8) {
        let damage = |mut bytes: Vec<u8>| {
            let at = at.index(bytes.len());
            bytes[at] = byte;
            [bytes[..at].to_vec(), bytes]
        };
        for (text, flag) in layouts(&rows) {
            let xml = sheet_rows(&text);
            let inside = damage(xml.clone().into()).map(|xml| workbook(&[("A", &String::from_utf8_lossy(&xml))]));
            let books = damage(workbook(&[("A", &xml)])).into_iter().chain(inside).map(|bytes| ("m.xlsx", bytes));
            for (name, bytes) in books.chain(damage(text.into()).map(|bytes| ("m.csv", bytes))) {
                match read(name, bytes, flag) {
                    Ok(dataset) => prop_assert_eq!(dataset.criteria["m"].len(), dataset.tests.len()),
                    Err(error) => prop_assert!(error.to_string().contains(name), "{error}"),
                }
            }
        }
    }
}

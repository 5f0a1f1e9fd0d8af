//! The audit's page and files.

use suitelab_formats::Files;
use suitelab_model::Result;
use suitelab_render::{Caption, Cell, Link, Page, Section, Table};

use crate::check::{Check, Entry};
use crate::number::RULE;

/// The checks under one heading.
pub(crate) struct Part {
    pub heading: &'static str,
    pub checks: Vec<Check>,
}

pub(crate) fn files(parts: &[Part], replication: Section) -> Result<Files> {
    let checks: Vec<&Check> = parts.iter().flat_map(|part| &part.checks).collect();
    let mut page = Page::new("Audit of the thesis's tables");
    page.parent(Link::new("All results", "../index.html"));
    page.lead(
        "Tables of Singh, To Design a Framework for Test Suite Optimization in Regression Testing (2018), beside what \
         follows from its other tables or from running its programs. Our copy is extracted text, so a single odd cell \
         may be the copy's fault.",
    );
    page.lead(format!("{RULE} Cells that disagree are shaded and marked †."));
    page.section(summary(&checks));
    for part in parts {
        let mut section = Section::new(part.heading);
        for check in &part.checks {
            section.table(check.caption(), check.table());
            if let Some((caption, table)) = &check.appendix {
                section.table(caption.clone(), table.clone());
            }
        }
        page.section(section);
    }
    let mut rest = Section::new("Not audited");
    rest.paragraph(
        "Tables 4.1, 4.3, 4.10, 5.1 to 5.3, 5.6 and 6.1 describe programs, tests and criteria, and Table 6.2 is an \
         example's input, so nothing in them follows from another table. Our copy lacks every figure. Those of chapter 6 \
         draw Tables 6.10 and 6.11; the values of the others stand in no table.",
    );
    let mut data = Section::new("Data");
    data.links([Link::new("cells.csv", "cells.csv").note("Every comparison, one cell a row.")]);
    data.paragraph("This command makes the audit again:").code("suitelab reproduce");
    page.section(replication).section(rest).section(data);

    let mut files: Files = page.render()?.into_iter().collect();
    files.add("cells.csv", cells(&checks).to_csv()?);
    Ok(files)
}

fn summary(checks: &[&Check]) -> Section {
    let mut table = Table::new(["Printed in", "Agree", "Cells", "Compared"]);
    for check in checks {
        for (reading, agree, all) in check.counts() {
            let title = reading.map_or(check.title.into(), |it| format!("{}, {}", check.title, it.to_lowercase()));
            let number = Cell::text(check.number).link(format!("#{}", check.id));
            table.row([number, Cell::from(agree).disagrees(agree < all), all.into(), title.into()]);
        }
    }
    let mut section = Section::untitled();
    section.table(Caption::new("summary", "Cells that agree"), table);
    section
}

fn cells(checks: &[&Check]) -> Table {
    let mut table = Table::new(["check", "row", "column", "printed", "recomputed", "agrees"]);
    for check in checks {
        for Entry { row, column, compared } in &check.entries {
            let (printed, recomputed) = (compared.printed.cell(), compared.recomputed.cell());
            let agrees = if compared.agrees { "yes" } else { "no" };
            table.row([check.id.into(), row.into(), column.into(), printed, recomputed, agrees.into()]);
        }
    }
    table
}

//! Tables.

use comrak::Node;
use comrak::nodes::{NodeTable, TableAlignment};

use super::{Between, Target, Writer, direction};

const COPY_BUTTON: &str = r#"<button type="button" data-copy="table" aria-label="Copy table"></button>"#;

impl<'t> Writer<'_, 't> {
    pub(super) fn table(&mut self, node: Node<'t>, table: &NodeTable, depth: usize) {
        let mut rows = node.children();
        let Some(head) = rows.next() else { return };
        match self.resumes {
            Between::Rows if self.is_reopened(node) => {}
            Between::Pieces { .. } if self.is_reopened(node) => {
                // The rest of a partly settled paragraph turned out to be a header row.
                self.tag("</span></p>");
                self.table_head(head, table, depth);
            }
            _ => self.table_head(head, table, depth),
        }
        for row in rows {
            self.checkpoint_before(row, node, Between::Rows);
            self.row(row, "td", table, depth);
        }
        self.tag("</tbody></table>");
        if self.target == Target::Window {
            self.tag("</div></div>");
        }
    }

    fn table_head(&mut self, head: Node<'t>, table: &NodeTable, depth: usize) {
        let dir = direction(depth);
        match self.target {
            Target::Window => {
                self.html.extend(["<div class=\"table\"", dir, ">", COPY_BUTTON, "<div tabindex=\"0\"><table>"]);
            }
            Target::Clipboard => self.html.extend(["<table", dir, ">"]),
        }
        self.tag("<thead>");
        self.row(head, "th", table, depth);
        self.tag("</thead><tbody>");
    }

    fn row(&mut self, row: Node<'t>, name: &str, table: &NodeTable, depth: usize) {
        self.tag("<tr>");
        for (cell, alignment) in row.children().zip(&table.alignments) {
            let align = match alignment {
                TableAlignment::None => "",
                TableAlignment::Left => " align=\"left\"",
                TableAlignment::Center => " align=\"center\"",
                TableAlignment::Right => " align=\"right\"",
            };
            self.html.extend(["<", name, align, ">"]);
            self.inlines(cell, depth);
            self.html.extend(["</", name, ">"]);
        }
        self.tag("</tr>");
    }
}

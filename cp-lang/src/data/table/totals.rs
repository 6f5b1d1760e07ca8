//! Finds rows of totals, by their labels or by their sums. A transposed block shows its columns.

use super::cells::{SAMPLE, Sheet};
use super::grid::{Block, Cell};
use crate::Diagnostic;

/// What spreadsheets and people call a total or an average, in lower case.
const WORDS: &str = "total totals subtotal subtotals sum overall average avg mean σ ∑ \
    summe gesamt gesamtsumme gesamtergebnis insgesamt zwischensumme ergebnis mittelwert \
    durchschnitt totaux somme moyenne totales suma promedio totale totali somma totais soma \
    totaal eindtotaal subtotaal totalt summa ialt yhteensä razem ogółem celkem součet spolu \
    összesen ukupno toplam jumlah итого всего сумма разом σύνολο المجموع 合計 合计 総計 总计 總計 小計 小计 합계";
/// A sum up to this is as likely chance, as in `1, 2, 3`.
const SMALL_SUM: i128 = 3;

impl Sheet<'_> {
    /// Whether any word of the cell means a total, and whether it has no other.
    fn names_total(&self, cell: Cell) -> (bool, bool) {
        let text = self.text(cell).to_lowercase();
        let words =
            text.split(|c: char| !c.is_alphanumeric() && c != '∑').filter(|w| !w.is_empty());
        let is_total = |word: &str| WORDS.contains(word) && WORDS.split(' ').any(|w| w == word);
        let any = words.clone().any(is_total);
        (any, any && words.filter(|word| !["grand", "sub"].contains(word)).all(is_total))
    }

    /// Whether at least half of the row's numbers are the sums of the other rows' numbers.
    fn is_sum(&self, block: &Block, row: usize) -> bool {
        let (mut numbers, mut sums, mut size) = (0, 0, 0);
        for column in 0..block.width().min(SAMPLE) {
            let Some(total) = self.number(block.cell(row, column)).map(i128::from) else {
                continue;
            };
            let all = block.column(column).skip(block.top).filter_map(|cell| self.number(cell));
            numbers += 1;
            if all.map(i128::from).sum::<i128>() == 2 * total {
                (sums, size) = (sums + 1, size + total.abs());
            }
        }
        2 * sums >= numbers && size > SMALL_SUM
    }

    /// Refuses a row that is surely a total, and warns of one that may be. Sums alone count only if
    /// no declared length vouches for the rows.
    pub fn check_totals(
        &self,
        block: &Block,
        labels: Option<usize>,
        is_open: bool,
    ) -> Result<(), Diagnostic> {
        let (name, top, height) = (self.wanted.name, block.top, block.height());
        let line = if block.is_transposed { "column" } else { "row" };
        let help = format!("remove the {line} if it holds totals, or else label it otherwise");
        let mut doubt = None;
        for row in top..height {
            let label = labels.map(|column| block.cell(row, column));
            let (has_word, is_word) = label.map_or((false, false), |cell| self.names_total(cell));
            let (is_last, is_blank) = (row + 1 == height, label.is_some_and(Cell::is_blank));
            let is_outer = is_last && height - top > 2 || row == top && height - top > 3;
            let is_sum = is_outer && (is_open || has_word) && self.is_sum(block, row);
            let cell = label.unwrap_or(block.cell(row, 0));
            let has_numbers = || block.row(row).any(|cell| self.number(cell).is_some());
            if is_sum && (has_word || is_blank) || is_word && is_last && has_numbers() {
                let what = format!("labels a {line} of totals, which is no part of `{name}`");
                return Err(self.error(cell, &what, &help));
            }
            if doubt.is_none() && (is_sum || has_word || is_open && is_blank) {
                doubt = Some(cell);
                let why = if is_sum { "is the sum of the others" } else { "may hold totals" };
                let what = format!("starts a {line} that {why}, and was read as part of `{name}`");
                self.warn(cell, &what, &format!("remove the {line} if it holds totals"));
            }
        }
        Ok(())
    }
}

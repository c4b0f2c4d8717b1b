//! Medians, units and Markdown tables.

use anyhow::Result;

/// Prints nothing if there are no rows.
pub fn print(header: &[&str], rows: &[Vec<String>]) {
    if !rows.is_empty() {
        println!("| {} |\n|{}", header.join(" | "), " --- |".repeat(header.len()));
        rows.iter().for_each(|row| println!("| {} |", row.join(" | ")));
        println!();
    }
}

/// The median of each figure that `sample` takes. `count` is at least 1.
pub fn medians<const N: usize>(count: usize, sample: impl FnMut(usize) -> Result<[f64; N]>) -> Result<[f64; N]> {
    let samples: Vec<[f64; N]> = (0..count).map(sample).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|figure| {
        let mut values = Vec::from_iter(samples.iter().map(|sample| sample[figure]));
        values.sort_by(f64::total_cmp);
        values[(count - 1) / 2].midpoint(values[count / 2])
    }))
}

/// Three cells: our figure, the peer's, and how many times ours goes into it.
pub fn compared(ours: f64, peer: Option<f64>, unit: fn(f64) -> String) -> [String; 3] {
    let [theirs, ratio] = peer.map(|peer| [unit(peer), format!("{}x", rounded(peer / ours))]).unwrap_or_default();
    [unit(ours), theirs, ratio]
}

pub fn time(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", rounded(seconds * 1e3)) } else { format!("{} s", rounded(seconds)) }
}

pub fn megabytes(bytes: f64) -> String {
    format!("{} MB", rounded(bytes / 1e6))
}

fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 10.0) + usize::from(value < 1.0);
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_has_its_own_median() {
        let samples = [[9.0, 1.0], [1.0, 2.0], [4.0, 30.0], [2.0, 4.0]];
        assert_eq!(medians(3, |index| Ok(samples[index])).unwrap(), [4.0, 2.0]);
        assert_eq!(medians(4, |index| Ok(samples[index])).unwrap(), [3.0, 3.0]);
    }

    #[test]
    fn ratio_above_one_means_that_we_are_ahead() {
        assert_eq!(compared(0.004, Some(1.2), time), ["4.0 ms", "1.2 s", "300x"]);
        assert_eq!(compared(25e6, None, megabytes), ["25 MB", "", ""]);
    }
}

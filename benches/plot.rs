//! Draws the times that the other benchmarks record: a dot for each input, at our time and our lead.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use plotters::prelude::*;

/// They stay apart for readers with any kind of colour blindness.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
];

/// Plots the times that benchmarks saved with --record.
#[derive(Parser)]
#[command(bin_name = "./x plot")]
struct Arguments {
    times: PathBuf,
    /// The SVG file to write
    #[arg(default_value = "docs/speed.svg")]
    output: PathBuf,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let text = fs::read_to_string(&arguments.times).with_context(|| format!("cannot read {:?}", arguments.times))?;
    let mut peers = Vec::<(&str, Vec<(f64, f64)>)>::new();
    for line in text.lines() {
        let [peer, theirs, ours] = line.split('\t').collect::<Vec<_>>()[..] else { anyhow::bail!("bad line {line:?}") };
        let (theirs, ours): (f64, f64) = (theirs.parse()?, ours.parse()?);
        match peers.iter_mut().find(|(name, _)| *name == peer) {
            Some((_, dots)) => dots.push((ours, theirs / ours)),
            None => peers.push((peer, vec![(ours, theirs / ours)])),
        }
    }
    let dots = || peers.iter().flat_map(|(_, dots)| dots);
    let (slowest, best) = dots().fold((10.0, 10.0), |(time, lead), dot| (dot.0.max(time), dot.1.max(lead)));
    let worst = dots().map(|dot| dot.1).fold(1.0, f64::min);

    let page = SVGBackend::new(&arguments.output, (860, 480)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d((1.0..slowest * 1.3).log_scale(), (worst * 0.8..best * 1.3).log_scale())?;
    chart
        .configure_mesh()
        .label_style(("sans-serif", 17))
        .light_line_style(WHITE.mix(0.0))
        .x_desc("rhipcc's CPU time")
        .x_label_formatter(&|time| format!("{time} ms"))
        .y_desc("the peer's time over rhipcc's")
        .y_label_formatter(&|lead| format!("{lead}x"))
        .draw()?;
    for ((peer, dots), colour) in peers.iter().zip(COLOURS.iter().cycle()) {
        let dot = move |at| Circle::new(at, 4, colour.filled());
        let circles = dots.iter().map(|&at| Circle::new(at, 2, colour.mix(0.7).filled()));
        chart.draw_series(circles)?.label(*peer).legend(dot);
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperRight).label_font(("sans-serif", 17)).background_style(WHITE).draw()?;
    Ok(page.present()?)
}

//! Dendrograms of an agglomerative clustering.

use plotters::prelude::*;

use super::chart::{self, Look, Scale};
use super::{Axis, strings};
use crate::draw::palette::{self, GREY, INK};
use crate::draw::text::{self, HPos, NORMAL, font};
use crate::draw::{Drawn, Legend, Pen, Sheet};

/// Leaves and the merges that join them, numbered as in SciPy: leaves are `0..n`, and merge `i` makes node `n + i`.
#[derive(Clone, Debug)]
pub struct Dendrogram {
    axis: Axis,
    leaves: Vec<String>,
    merges: Vec<(usize, usize, f64)>,
    threshold: Option<(String, f64)>,
    clusters: Vec<(String, Vec<usize>)>,
}

impl Dendrogram {
    /// Each merge is two nodes and the distance at which they join. Too few merges give several trees.
    pub fn new(
        axis: Axis,
        leaves: impl IntoIterator<Item = impl Into<String>>,
        merges: impl IntoIterator<Item = (usize, usize, f64)>,
    ) -> Self {
        Self {
            axis,
            leaves: strings(leaves),
            merges: merges.into_iter().collect(),
            threshold: None,
            clusters: Vec::new(),
        }
    }

    /// Draws a dashed line at `height`, named in the legend.
    #[must_use]
    pub fn threshold(mut self, label: impl Into<String>, height: f64) -> Self {
        self.threshold = Some((label.into(), height));
        self
    }

    /// Colours these leaves and the merges among them. Clusters are given, never inferred from the threshold,
    /// so that the figure shows those that were used.
    #[must_use]
    pub fn cluster(mut self, name: impl Into<String>, leaves: impl IntoIterator<Item = usize>) -> Self {
        self.clusters.push((name.into(), leaves.into_iter().collect()));
        self
    }
}

const WIDTH: f64 = 456.0;
const ROW: f64 = 17.0;
/// The most room for a leaf's or a cluster's name.
const NAME: f64 = 240.0;

impl Dendrogram {
    /// Leaves are rows and distance grows to the right, so that names of any length lie flat.
    pub(super) fn draw(&self, sheet: &Sheet) -> Drawn {
        let (order, mut clusters) = (self.leaf_order()?, self.cluster_of_leaves()?);
        let threshold = self.threshold.as_ref().filter(|(_, height)| height.is_finite());
        let heights = self.merges.iter().map(|merge| merge.2).chain(threshold.map(|(_, height)| *height));
        let names: Vec<_> = order.iter().map(|&leaf| text::shorten(&self.leaves[leaf], NORMAL, NAME)).collect();
        let (rows, names_left) = (order.len() as f64 + 0.5, -15.0 - text::widest(&names, NORMAL));
        // Leaves start in the margin, left of zero, so that a merge at distance zero has arms.
        let x = self.axis.scale(heights, WIDTH).with_margin(8.0);
        let y = Scale::new(rows..0.0, rows * ROW).ticks(Look::Bare, (0..).map(|row| f64::from(row) + 0.5).zip(names));
        let mut chart = chart::draw(sheet, (0.0, 0.0), x, y)?;
        let colours = self.name_clusters(sheet, &order, &clusters, names_left)?;
        let pen = |cluster: Option<usize>| Pen::solid(cluster.map_or(GREY, |cluster| colours[cluster]), 1.6);

        let mut places = vec![(0.0, 0.0); order.len()];
        order.iter().enumerate().for_each(|(row, &leaf)| places[leaf] = (chart.x_range().start, row as f64 + 0.5));
        for &(a, b, distance) in &self.merges {
            let cluster = clusters[a].filter(|_| clusters[a] == clusters[b]);
            for child in [a, b] {
                chart.draw_series(pen(clusters[child]).line([places[child], (distance, places[child].1)]))?;
            }
            chart.draw_series(pen(cluster).line([(distance, places[a].1), (distance, places[b].1)]))?;
            places.push((distance, (places[a].1 + places[b].1) / 2.0));
            clusters.push(cluster);
        }

        let mut legend = Legend::default();
        if let Some((label, distance)) = threshold {
            let pen = Pen::dashed(INK, 1.2, 0);
            chart.draw_series(pen.line([(*distance, 0.0), (*distance, rows)]))?;
            legend.add_line(label, pen, None);
        }
        legend.draw(sheet, WIDTH)
    }

    /// Writes each cluster's name beside a bar along its leaves, left of `x`. Returns the clusters' colours, given
    /// from the top down so that neighbours differ.
    fn name_clusters(
        &self,
        sheet: &Sheet,
        order: &[usize],
        clusters: &[Option<usize>],
        x: f64,
    ) -> Drawn<Vec<RGBColor>> {
        let mut colours = vec![None; self.clusters.len()];
        let mut top = 0.0;
        for run in order.chunk_by(|&a, &b| clusters[a] == clusters[b]) {
            let bottom = top + run.len() as f64 * ROW;
            if let Some(cluster) = clusters[run[0]] {
                let next = palette::series(colours.iter().flatten().count());
                let colour = *colours[cluster].get_or_insert(next);
                sheet.draw([Rectangle::new([(x - 4.0, top + 2.0), (x, bottom - 2.0)], colour.filled()).into_dyn()])?;
                let name = text::shorten(&self.clusters[cluster].0, NORMAL, NAME);
                sheet.text(&name, (x - 9.0, (top + bottom) / 2.0), font(NORMAL, HPos::Right))?;
            }
            top = bottom;
        }
        Ok(colours.into_iter().map(|colour| colour.unwrap_or(GREY)).collect())
    }

    /// The leaves from top to bottom, so that no lines cross and earlier leaves come first where they can.
    fn leaf_order(&self) -> Drawn<Vec<usize>> {
        let mut trees: Vec<Option<Vec<usize>>> = (0..self.leaves.len()).map(|leaf| Some(vec![leaf])).collect();
        for (index, &(a, b, distance)) in self.merges.iter().enumerate() {
            let mut take = |node: usize| trees.get_mut(node).and_then(Option::take);
            let (Some(a), Some(b), true) = (take(a), take(b), distance.is_finite()) else {
                return Err(format!("merge {index} does not join two unmerged nodes at a finite height").into());
            };
            let (mut first, second) = if a[0] < b[0] { (a, b) } else { (b, a) };
            first.extend(second);
            trees.push(Some(first));
        }
        let mut roots: Vec<_> = trees.into_iter().flatten().collect();
        roots.sort();
        Ok(roots.concat())
    }

    fn cluster_of_leaves(&self) -> Drawn<Vec<Option<usize>>> {
        let mut clusters = vec![None; self.leaves.len()];
        for (cluster, (name, leaves)) in self.clusters.iter().enumerate() {
            for &leaf in leaves {
                let Some(free @ None) = clusters.get_mut(leaf) else {
                    return Err(format!("leaf {leaf} of cluster \"{name}\" is unknown or in another").into());
                };
                *free = Some(cluster);
            }
        }
        Ok(clusters)
    }
}

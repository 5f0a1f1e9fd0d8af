//! Reads figures back from their SVG: values against the axis, and labels against each other.

mod drawing;
mod statistical;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::drawing::Drawing;
use super::*;
use crate::draw::palette::{self, GREY, INK};
use crate::draw::{Bounds, Point};

/// The centre of the first text that reads `wanted`.
fn centre(drawing: &Drawing, wanted: &str) -> Point {
    middle(drawing.texts.iter().find(|(text, _)| text == wanted).expect(wanted).1)
}

fn middle(at: Bounds) -> Point {
    ((at.left + at.right) / 2.0, (at.top + at.bottom) / 2.0)
}

/// Positions are rounded to a tenth of a pixel.
fn near(a: f64, b: f64) -> bool {
    (a - b).abs() < 0.25
}

fn check_legible(figure: impl Into<Figure>) -> Drawing {
    let drawing = Drawing::read(&figure.into().draw().unwrap().text);
    let (width, height) = (drawing.tree.size().width().into(), drawing.tree.size().height().into());
    for (index, (first, a)) in drawing.texts.iter().enumerate() {
        assert!(0.0 < a.left && a.right < width && 0.0 < a.top && a.bottom < height, "{first:?} is clipped");
        for (second, b) in &drawing.texts[..index] {
            let overlap = (a.right.min(b.right) - a.left.max(b.left)).min(a.bottom.min(b.bottom) - a.top.max(b.top));
            assert!(overlap < 0.25, "{first:?} at {a:?} overlaps {second:?} at {b:?}");
        }
    }
    drawing
}

#[test]
fn bars_end_at_their_values_and_zero_differs_from_missing() {
    let panel = BarPanel::new(Axis::new("y").up_to(100.0), [BarSeries::new("", [Some(60.0), Some(0.0), None])]);
    let drawing = check_legible(BarChart::new(["a", "b", "c"], [panel]));
    let [sixty] = drawing.fills(palette::series(0))[..] else { panic!("one bar") };
    let [zero] = drawing.strokes(palette::series(0))[..] else { panic!("one stroke, for the zero") };
    assert!(near(sixty.top, centre(&drawing, "60").1) && near(sixty.bottom, centre(&drawing, "0").1));
    assert!(near((sixty.left + sixty.right) / 2.0, centre(&drawing, "a").0));
    assert!(near(zero[0].1, sixty.bottom) && near((zero[0].0 + zero[1].0) / 2.0, centre(&drawing, "b").0));
    assert!(near(centre(&drawing, "n/a").0, centre(&drawing, "c").0));
}

#[test]
fn a_curve_starts_at_the_origin_and_rises_at_its_tests() {
    let curve = Curve::new("", [("T7", 40.0), ("T2", 100.0)]);
    let drawing = check_legible(Curves::new("x", Axis::new("y"), [curve]));
    let [origin, first, second] = *drawing.strokes(palette::series(0))[0] else { panic!("three points") };
    assert!(near(origin.0, drawing.strokes(GREY)[0][0].0) && near(origin.1, centre(&drawing, "0").1));
    assert!(near(first.0, centre(&drawing, "T7").0) && near(first.1, centre(&drawing, "40").1));
    assert!(near(second.0, centre(&drawing, "T2").0) && near(second.1, centre(&drawing, "100").1));
}

#[test]
fn a_merge_joins_its_leaves_at_its_height_in_its_clusters_colour() {
    let tree = Dendrogram::new(Axis::new("d"), ["a", "b", "c"], [(2, 0, 0.2), (1, 3, 1.0)]);
    let drawing = check_legible(tree.cluster("C1", [0, 2]).threshold("cut", 0.6));
    let [a, c, b] = ["a", "c", "b"].map(|leaf| centre(&drawing, leaf).1);
    assert!(a < c && c < b);
    let joint = drawing.strokes(palette::series(0))[2];
    assert!(near(joint[0].0, centre(&drawing, "0.2").0) && near(joint[0].1, c) && near(joint[1].1, a));
    assert!(near(drawing.strokes(GREY).last().unwrap()[0].0, centre(&drawing, "1.0").0));
    assert!(near(drawing.strokes(INK)[0][0].0, centre(&drawing, "0.6").0));
}

#[test]
fn a_loop_runs_down_and_returns_by_a_back_edge_with_the_exit_last() {
    let mut graph = FlowGraph::new();
    let head = graph.node(NodeShape::Decision, "head");
    let exit = graph.node(NodeShape::Terminal, "exit");
    let body = graph.node(NodeShape::Statement, "body");
    graph.edge(head, body, "T").edge(head, exit, "F").edge(body, head, "");
    let drawing = check_legible(graph);
    let [head, body, exit] = ["head", "body", "exit"].map(|node| centre(&drawing, node).1);
    assert!(head < body && body < exit);
    let [arrowhead] = drawing.fills(palette::series(0))[..] else { panic!("one back edge") };
    assert!(drawing.strokes(palette::series(0))[0][0].1 > arrowhead.bottom);
}

#[test]
fn values_that_cannot_be_drawn_are_errors() {
    let axis = || Axis::new("");
    let mut graph = FlowGraph::new();
    graph.edge(0, 1, "");
    let boxes = |five| BoxPlot::new(["a"], [BoxPanel::new(axis(), [BoxSeries::new("s", [BoxSummary::new(five)])])]);
    let figures: [Figure; 16] = [
        boxes([0.0, 3.0, 2.0, 4.0, 5.0]).into(),
        boxes([f64::NAN; 5]).into(),
        BoxPlot::new(["a", "b"], [BoxPanel::new(axis(), [BoxSeries::new("s", [None])])]).into(),
        HeatMap::numbers(["r"], ["a", "b"], "", [[1.0]]).into(),
        HeatMap::classes(["r"], ["a"], ["only"], [[1]]).into(),
        CriticalDifference::new([("a", 0.5)], 1.0).into(),
        CriticalDifference::new([("a", 1.0)], f64::NAN).into(),
        Scatter::new(axis(), axis(), [ScatterSeries::new("s", [(1.0, f64::INFINITY)])]).into(),
        Forest::new([ForestBlock::new(axis(), ["a"]).panel("", [ForestSeries::new("s", [1.0, 2.0])])]).into(),
        Forest::new([ForestBlock::new(axis(), ["a"]).marks("m", [0.0; 0])]).into(),
        BarChart::new(["a"], [BarPanel::new(axis(), [BarSeries::new("s", [1.0, 2.0])])]).into(),
        BarChart::new(["a"], [BarPanel::new(axis(), [BarSeries::new("s", [1.0]).marks("m", [0.0; 0])])]).into(),
        Curves::new("", axis(), [Curve::new("c", [("a", f64::NAN)])]).into(),
        Dendrogram::new(axis(), ["a", "b"], [(0, 0, 1.0)]).into(),
        Dendrogram::new(axis(), ["a"], []).cluster("c", [1]).into(),
        graph.into(),
    ];
    figures.iter().for_each(|figure| assert!(figure.draw().is_err(), "{figure:?}"));
}

fn name() -> impl Strategy<Value = String> {
    prop_oneof!["[A-Z][0-9]{1,2}", "[a-zW _<é素]{0,24}", "[a-zW ]{60,120}"]
}

fn value() -> impl Strategy<Value = Option<f64>> {
    prop_oneof![Just(None), Just(Some(0.0)), (-30.0..100.0).prop_map(Some), (0.0..1e6).prop_map(Some)]
}

fn cases() -> ProptestConfig {
    ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(cases())]

    #[test]
    fn bar_labels_never_overlap(
        categories in vec(name(), 0..23), names in vec(name(), 0..7), values in vec(value(), 140), label in name(),
    ) {
        let panel = |marked: bool| {
            let series = names.iter().zip(values.chunks(23)).map(|(name, values)| {
                let values = &values[..categories.len()];
                let series = BarSeries::new(name, values.to_vec());
                if marked { series.marks("mark", values.iter().rev().copied()) } else { series }
            });
            BarPanel::new(Axis::new(&label), series).reference(&label, 50.0)
        };
        check_legible(BarChart::new(&categories, [true, false].map(panel)).category_label(&label));
    }

    #[test]
    fn curve_labels_never_overlap(tests in vec(name(), 0..70), names in vec(name(), 0..3), label in name()) {
        let curves = names.iter().map(|name| Curve::new(name, tests.iter().zip((0..).map(f64::from))));
        check_legible(Curves::new(&label, Axis::new(&label), curves));
    }

    #[test]
    fn dendrogram_labels_never_overlap(leaves in vec(name(), 0..40), label in name()) {
        let merges = (1..leaves.len()).map(|merge| (2 * merge - 2, 2 * merge - 1, merge as f64));
        let tree = Dendrogram::new(Axis::new(&label), &leaves, merges).threshold(&label, 1.5);
        check_legible(tree.cluster(label, (0..leaves.len()).step_by(2)));
    }

    #[test]
    fn no_edge_or_label_lies_on_a_node(
        nodes in vec(name(), 1..25), edges in vec((0..25usize, 0..25usize, "(T|F|case [0-9]{1,9})?"), 0..35),
    ) {
        let mut graph = FlowGraph::new();
        for text in &nodes {
            graph.node(NodeShape::Statement, text);
        }
        for (from, to, label) in edges {
            graph.edge(from % nodes.len(), to % nodes.len(), label);
        }
        let drawing = check_legible(graph);
        let boxes = drawing.fills(palette::tint(palette::series(0), 0.9));
        assert_eq!(boxes.len(), nodes.len());
        for line in [INK, palette::series(0)].into_iter().flat_map(|colour| drawing.strokes(colour)) {
            for (x, y) in line.windows(2).map(|ends| ((ends[0].0 + ends[1].0) / 2.0, (ends[0].1 + ends[1].1) / 2.0)) {
                let inside = boxes.iter().any(|b| (b.left..b.right).contains(&x) && b.top + 0.1 < y && y < b.bottom - 0.1);
                assert!(!inside, "an edge passes through a node at ({x}, {y})");
            }
        }
    }
}

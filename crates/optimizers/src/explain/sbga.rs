use suitelab_model::{Dataset, Result, Rows};

use super::{Case, unseeded};
use crate::Options;
use crate::pairs::pairs;
use crate::reduce::sbga::{self as technique, PRESETS, unique_edges};

/// The steps of `sbga`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sbga {
    /// The metrics of every pair.
    pub pairs: Vec<SbgaPair>,
    /// The diverse cluster, unless it is empty, and then the similar tests, in one cluster or several.
    pub clusters: Vec<SbgaCluster>,
    /// The result.
    pub kept: Vec<usize>,
}

/// The metrics of a pair.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SbgaPair {
    /// The test that is earlier in the suite.
    pub a: usize,
    /// The later one.
    pub b: usize,
    /// Similarity on blocks.
    pub m_b: f64,
    /// Divergence on decisions. Where the two ran none in common it is missing, and counts as 0.
    pub m_cf: Option<f64>,
    /// Similarity on def-use pairs.
    pub m_du: f64,
    /// Divergence on loops. Where the two ran none in common it is missing, and counts as 0.
    pub m_df: Option<f64>,
    /// The mean of M_B and M_DU.
    pub commonality: f64,
    /// The mean of M_CF and M_DF.
    pub divergence: f64,
    /// The strictest preset that the pair meets: `rigid`, `sensitive` or `relaxed`.
    pub preset: Option<&'static str>,
    /// Whether it meets the limits in force.
    pub similar: bool,
}

/// Tests that are reduced and ordered together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SbgaCluster {
    /// Whether it holds the tests that are similar to no other.
    pub diverse: bool,
    /// Its tests, in suite order.
    pub members: Vec<SbgaMember>,
    /// Those that are kept, in order.
    pub kept: Vec<usize>,
}

/// A test's edges, by name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SbgaMember {
    /// The test.
    pub test: usize,
    /// The edges that it covers.
    pub covered: Vec<String>,
    /// Those that no other test of the cluster covers: its priority under `prioritize-first`.
    pub unique: Vec<String>,
    /// If it is kept, those that no other kept test of the cluster covers: its priority under `reduce-first`.
    pub unique_among_kept: Option<Vec<String>>,
}

/// The pair metrics and clusters of `sbga`.
pub fn sbga(dataset: &Dataset, suite: &[usize], criteria: &[String], options: &Options) -> Result<Sbga> {
    let case = Case::new(&technique::INFO, dataset, suite, criteria, options)?;
    let technique = technique::Sbga::new(&case.settings)?;
    let metrics = technique.metrics(&case.problem);
    let similarity = technique.formula.on(&case.problem, technique::compared(&case.problem))?;
    let pair = |(a, b): (usize, usize)| {
        let (coverage, commonality) = (similarity.by_criterion(a, b), similarity.combined(a, b));
        let meets = |limits| metrics.meets(a, b, commonality, limits);
        SbgaPair {
            a: suite[a],
            b: suite[b],
            m_b: coverage[0],
            m_cf: metrics.control_flow.divergence(a, b),
            m_du: coverage[1],
            m_df: metrics.data_flow.divergence(a, b),
            commonality,
            divergence: metrics.divergence(a, b),
            preset: PRESETS.iter().find(|&&(_, limits)| meets(limits)).map(|&(name, _)| name),
            similar: meets(technique.limits),
        }
    };

    let edges = technique::edges(&case.problem);
    let columns = dataset.criterion(&case.criteria[2])?.columns();
    let names = |row: &[u32]| row.iter().map(|&edge| columns[edge as usize].clone()).collect();
    let cluster = |(index, tests): (usize, Vec<usize>)| {
        let kept = technique.optimize(edges, tests.clone());
        let (unique, among_kept) = (unique_edges(edges, &tests), unique_edges(edges, &kept));
        let members = tests.iter().zip(unique.iter()).map(|(&test, unique)| SbgaMember {
            test: suite[test],
            covered: names(edges.row(test)),
            unique: names(unique),
            unique_among_kept: kept.iter().position(|&other| other == test).map(|at| names(among_kept.row(at))),
        });
        SbgaCluster { diverse: index == 0, members: members.collect(), kept: case.tests(&kept) }
    };
    let clusters = technique.clusters(&case.problem, &metrics)?.into_iter().enumerate();
    let clusters: Vec<SbgaCluster> = clusters.filter(|(_, tests)| !tests.is_empty()).map(cluster).collect();

    let kept = clusters.iter().flat_map(|cluster| &cluster.kept).copied().collect();
    Ok(Sbga { pairs: pairs(suite.len()).map(pair).collect(), clusters, kept })
}

/// What `sbga` keeps, in order, if its clusters are given: each is reduced and ordered on one criterion.
pub fn sbga_from_clusters(edges: &Rows, clusters: &[Vec<usize>], options: &Options) -> Result<Vec<usize>> {
    let technique = technique::Sbga::new(&unseeded(&technique::INFO, &[], options)?)?;
    Ok(clusters.iter().flat_map(|cluster| technique.optimize(edges, cluster.clone())).collect())
}

//! Arranges a directed graph for reading: an order for its matrix, and a layered drawing if it is small enough.

use std::cmp::Reverse;

use dagre::graph::{Graph, GraphOptions, alg};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use serde_json::{Value, json};

use crate::query::Tier;

/// The most rows that a matrix has.
pub(super) const MOST_NODES: usize = 500;

/// Past this many edges a drawing is a hairball, and slow to lay out.
const MOST_DRAWN: usize = 200;

/// With more edges than this, those that a longer chain implies may be left out of the drawing.
const FEW_EDGES: usize = 16;

// A label is 12-pixel monospace, after an icon.
const CHARACTER_WIDTH: f64 = 7.3;
const NODE_PADDING: f64 = 44.0;
const NODE_HEIGHT: f64 = 32.0;
const LONGEST_LABEL: usize = 34;

/// The pane that a drawing should fit, on a usual screen.
const PANE: [f64; 2] = [1040.0, 720.0];

pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub weight: usize,
    pub tier: Tier,
    pub is_cycle: bool,
    /// By their numbers in the report.
    pub violations: Vec<usize>,
}

impl Default for Edge {
    fn default() -> Edge {
        Edge { from: 0, to: 0, weight: 0, tier: Tier::Candidate, is_cycle: false, violations: Vec::new() }
    }
}

/// Each node's centre, and the points of each edge that is drawn. A node with no edge is left to the page.
struct Drawing {
    size: [f64; 2],
    is_sideways: bool,
    centres: Vec<Option<[f64; 2]>>,
    paths: Vec<Option<Vec<[f64; 2]>>>,
}

/// A node is its label, and an object of whatever else the page should know of it.
pub(super) fn to_json(nodes: Vec<(String, Value)>, mut edges: Vec<Edge>, may_simplify: bool) -> Value {
    edges.retain(|edge| edge.from != edge.to);
    let (labels, mut nodes): (Vec<String>, Vec<Value>) =
        nodes.into_iter().map(|(it, node)| (shorten(&it), node)).unzip();
    let widths: Vec<f64> =
        labels.iter().map(|it| (it.chars().count() as f64 * CHARACTER_WIDTH + NODE_PADDING).ceil()).collect();
    let order = users_first(nodes.len(), &edges);
    let mut rank = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &node)| rank[node] = position);

    let is_drawn = match may_simplify && edges.len() > FEW_EDGES {
        true => essential(&edges, &rank),
        false => vec![true; edges.len()],
    };
    let drawing = (is_drawn.iter().filter(|&&is_drawn| is_drawn).count() <= MOST_DRAWN).then(|| {
        let draw = |direction| draw(&widths, &edges, &is_drawn, &rank, direction);
        let fit = |drawing: &Drawing| (PANE[0] / drawing.size[0]).min(PANE[1] / drawing.size[1]);
        let upright = draw(RankDir::TB);
        let sideways = (fit(&upright) < 1.0).then(|| draw(RankDir::LR));
        sideways.filter(|sideways| fit(sideways) > fit(&upright)).unwrap_or(upright)
    });

    for (number, node) in nodes.iter_mut().enumerate() {
        node["label"] = json!(labels[number]);
        node["size"] = json!([widths[number], NODE_HEIGHT]);
        node["centre"] = json!(drawing.as_ref().and_then(|drawing| drawing.centres[number]));
    }
    let edge = |(number, edge): (usize, &Edge)| {
        json!({
            "from": edge.from,
            "to": edge.to,
            "weight": edge.weight,
            "tier": edge.tier.name(),
            "isCycle": edge.is_cycle,
            "violations": edge.violations,
            "path": drawing.as_ref().and_then(|drawing| drawing.paths[number].as_ref()),
        })
    };
    json!({
        "nodes": nodes,
        "edges": edges.iter().enumerate().map(edge).collect::<Value>(),
        "order": order,
        "size": drawing.as_ref().map(|drawing| drawing.size),
        "isSideways": drawing.as_ref().is_some_and(|drawing| drawing.is_sideways),
    })
}

/// The groups of nodes that reach each other, each after all the groups that it uses.
pub(super) fn components(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut graph: Graph = Graph::new();
    (0..count).for_each(|node| _ = graph.set_node(node.to_string(), None));
    edges.for_each(|(from, to)| _ = graph.set_edge(from.to_string(), to.to_string(), None, None));
    alg::tarjan(&graph).iter().map(|group| group.iter().filter_map(|node| node.parse().ok()).collect()).collect()
}

/// An order in which only edges on a cycle point back, and of those the lighter ones.
fn users_first(count: usize, edges: &[Edge]) -> Vec<usize> {
    let mut weights = vec![vec![0_i64; count]; count];
    for edge in edges {
        // What is forbidden is what goes against the grain, so it weighs next to nothing.
        weights[edge.from][edge.to] = 1 + 2 * edge.weight.saturating_sub(edge.violations.len()) as i64;
    }
    let mut heights = vec![0; count];
    let mut groups = components(count, edges.iter().map(|edge| (edge.from, edge.to)));
    for group in &mut groups {
        let used = group.iter().flat_map(|&node| weights[node].iter().zip(&heights).filter(|(weight, _)| **weight > 0));
        let height = 1 + used.map(|(_, height)| *height).max().unwrap_or(0);
        group.iter().for_each(|&node| heights[node] = height);
        *group = by_surplus(std::mem::take(group), &weights);
    }
    groups.sort_by_key(|group| (Reverse(heights[group[0]]), group[0]));
    groups.concat()
}

/// Takes, again and again, the node whose edges to the rest most outweigh their edges to it.
fn by_surplus(nodes: Vec<usize>, weights: &[Vec<i64>]) -> Vec<usize> {
    let balance = |node: usize, other: usize| weights[node][other] - weights[other][node];
    let mut rest: Vec<(i64, Reverse<usize>)> =
        nodes.iter().map(|&node| (nodes.iter().map(|&other| balance(node, other)).sum(), Reverse(node))).collect();
    let mut order = Vec::new();
    while let Some(&(_, Reverse(taken))) = rest.iter().max() {
        rest.retain(|(_, node)| node.0 != taken);
        rest.iter_mut().for_each(|(surplus, node)| *surplus -= balance(node.0, taken));
        order.push(taken);
    }
    order
}

/// Whether each edge points back, breaks a rule, or has no longer chain of forward edges beside it.
fn essential(edges: &[Edge], rank: &[usize]) -> Vec<bool> {
    let mut is_essential = vec![true; edges.len()];
    let mut forward: Vec<usize> = (0..edges.len()).filter(|&it| rank[edges[it].from] < rank[edges[it].to]).collect();
    forward.sort_by_key(|&number| (Reverse(rank[edges[number].from]), rank[edges[number].to]));
    let mut reaches = vec![vec![false; rank.len()]; rank.len()];
    for number in forward {
        let Edge { from, to, ref violations, .. } = edges[number];
        if reaches[from][to] {
            is_essential[number] = !violations.is_empty();
        } else if let Ok([near, far]) = reaches.get_disjoint_mut([from, to]) {
            near.iter_mut().zip(far).for_each(|(near, far)| *near |= *far);
            near[to] = true;
        }
    }
    is_essential
}

fn draw(widths: &[f64], edges: &[Edge], is_drawn: &[bool], rank: &[usize], direction: RankDir) -> Drawing {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    // An edge that points back is laid out reversed, so that the drawing agrees with the matrix.
    let is_back = |edge: &Edge| rank[edge.from] > rank[edge.to];
    let ends = |edge: &Edge| if is_back(edge) { [edge.to, edge.from] } else { [edge.from, edge.to] };
    for (number, edge) in edges.iter().enumerate().filter(|(number, _)| is_drawn[*number]) {
        for node in ends(edge) {
            let label = NodeLabel { width: widths[node], height: NODE_HEIGHT, ..NodeLabel::default() };
            graph.set_node(node.to_string(), Some(label));
        }
        let [from, to] = ends(edge).map(|node| node.to_string());
        graph.set_edge(from, to, Some(EdgeLabel::default()), Some(&number.to_string()));
    }
    let is_sideways = direction == RankDir::LR;
    if graph.node_count() > 0 {
        let (nodesep, ranksep) = if is_sideways { (12.0, 48.0) } else { (18.0, 52.0) };
        let options = LayoutOptions { rankdir: direction, nodesep, ranksep, edgesep: 10.0, ..LayoutOptions::default() };
        dagre::layout(&mut graph, Some(options));
    }

    let centre = |node: usize| graph.node(&node.to_string()).and_then(|it| Some([it.x?.round(), it.y?.round()]));
    let path = |(number, edge): (usize, &Edge)| {
        let [from, to] = ends(edge).map(|node| node.to_string());
        let points = &graph.edge(&from, &to, Some(&number.to_string()))?.points;
        let points = points.iter().map(|point| [point.x.round(), point.y.round()]);
        Some(if is_back(edge) { points.rev().collect() } else { points.collect() })
    };
    let centres: Vec<_> = (0..widths.len()).map(centre).collect();
    let paths: Vec<Option<Vec<[f64; 2]>>> = edges.iter().enumerate().map(path).collect();
    let corner =
        |(centre, width): (&Option<[f64; 2]>, &f64)| centre.map(|[x, y]| [x + width / 2.0, y + NODE_HEIGHT / 2.0]);
    let points = centres.iter().zip(widths).filter_map(corner).chain(paths.iter().flatten().flatten().copied());
    let size = points.fold([0.0, 0.0], |[width, height]: [f64; 2], [x, y]| [width.max(x), height.max(y)]);
    Drawing { size, is_sideways, centres, paths }
}

/// Names that share a start mostly differ at the end, so the middle goes.
fn shorten(label: &str) -> String {
    let characters: Vec<char> = label.chars().collect();
    if characters.len() <= LONGEST_LABEL {
        return label.to_owned();
    }
    let (start, end) = (&characters[..LONGEST_LABEL / 2 - 3], &characters[characters.len() - LONGEST_LABEL / 2 - 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

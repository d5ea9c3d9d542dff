//! The viewer's boxes: definitions in modules, in projects, in folders of projects.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::layout::{Weights, layers};
use super::{CALL_SITE, Diagram, FRAMEWORK, MISSING, Node};
use crate::verdict::Location;
use rayon::prelude::*;

/// More projects than this are gathered by their paths.
const MOST_LOOSE_PROJECTS: usize = 12;
/// A fuller box is cut into parts, which keeps it readable and its layout quick.
const MOST_IN_BOX: usize = 100;

/// Boxes are numbered with the diagram's nodes first, and then the groups. The last group holds everything.
#[derive(Serialize)]
pub struct Group {
    #[serde(flatten)]
    title: Title,
    layers: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Root,
    Folder,
    Project,
    Module,
    /// What `androidContext(…)` and its like supply.
    Framework,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
struct Title {
    kind: Kind,
    name: String,
    location: Option<Location>,
}

impl Title {
    fn new(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.to_owned(), location: None }
    }
}

struct Tree<'a> {
    diagram: &'a Diagram<'a>,
    groups: Vec<(Title, Vec<usize>)>,
}

/// Unless they are to nest, all nodes stand in the root.
pub fn groups(diagram: &Diagram, nests: bool) -> Vec<Group> {
    let mut tree = Tree { diagram, groups: Vec::new() };
    let paths = if nests { paths(diagram) } else { vec![Vec::new(); diagram.nodes.len()] };
    let outermost = tree.gather(paths.iter().map(Vec::as_slice).zip(0..).collect());
    tree.add(Title::new(Kind::Root, ""), outermost);

    let parents = tree.parents();
    let projects = tree.projects();
    let application = diagram.projects.iter().find_map(|name| projects.get(name));
    let on_top = application.map(|&id| ancestry(&parents, id)).unwrap_or_default();
    let in_build =
        diagram.project_dependencies.iter().filter_map(|(a, b)| Some((*projects.get(a)?, *projects.get(b)?)));
    let build = tree.weights(&parents, in_build);
    let koin = tree.weights(&parents, diagram.edges.iter().map(|edge| (edge.from, edge.to)));
    let group = |((title, children), (koin, build)): (&(Title, Vec<usize>), (Weights, Weights))| {
        let (framework, own): (Vec<_>, Vec<_>) = children.iter().partition(|&&child| tree.is_framework(child));
        let top = own.iter().copied().find(|child| on_top.contains(child));
        let mut layers = layers(&own, &in_build_order(koin, &build), top);
        layers.extend((!framework.is_empty()).then_some(framework));
        Group { title: title.clone(), layers }
    };
    tree.groups.par_iter().zip(koin.into_par_iter().zip(build)).map(group).collect()
}

/// A project often gets its bindings from one that is built on top of it. Such a link counts the other way round.
fn in_build_order(koin: Weights, build: &Weights) -> Weights {
    let mut weights = Weights::new();
    for ((from, to), weight) in koin {
        let is_inverted = build.contains_key(&(to, from)) && !build.contains_key(&(from, to));
        *weights.entry(if is_inverted { (to, from) } else { (from, to) }).or_default() += weight;
    }
    weights
}

/// The boxes around each node, from the outside in. A missing key is in the innermost box that has all its consumers.
fn paths(diagram: &Diagram) -> Vec<Vec<Title>> {
    let written = diagram.nodes.iter().filter(|node| node.kind != FRAMEWORK);
    let project_count = written.filter_map(|node| node.project).collect::<BTreeSet<_>>().len();
    let shared =
        |a: Vec<Title>, b: Vec<Title>| a.into_iter().zip(b).map_while(|(a, b)| (a == b).then_some(a)).collect();
    let around_consumers = |position| {
        let consumers = diagram.edges.iter().filter(|edge| edge.to == position).map(|edge| &diagram.nodes[edge.from]);
        consumers.map(|consumer| path(consumer, project_count)).reduce(shared).unwrap_or_default()
    };
    let around = |(position, node): (usize, &Node)| match node.kind {
        MISSING => around_consumers(position),
        _ => path(node, project_count),
    };
    diagram.nodes.iter().enumerate().map(around).collect()
}

fn path(node: &Node, project_count: usize) -> Vec<Title> {
    // Everything needs `Context`. In the project that passes it to Koin, it would pull that project to the bottom.
    if node.kind == FRAMEWORK {
        return vec![Title::new(Kind::Framework, "From the framework")];
    }
    let mut path = Vec::new();
    if let Some(project) = node.project.filter(|_| project_count > 1) {
        let ends = project.match_indices(':').map(|(colon, _)| colon).filter(|&colon| colon > 0);
        let folders = ends.chain([project.len()]).filter(|_| project_count > MOST_LOOSE_PROJECTS);
        path.extend(folders.map(|end| Title::new(Kind::Folder, &project[..end])));
        path.push(Title::new(Kind::Project, project));
    }
    path.push(match &node.module {
        Some(module) => Title { location: module.location.clone(), ..Title::new(Kind::Module, &module.name) },
        None if node.kind == CALL_SITE => Title::new(Kind::Module, "Call sites"),
        None => Title::new(Kind::Module, "No longer in the graph"),
    });
    path
}

/// A box and those around it, from the inside out.
fn ancestry(parents: &[Option<usize>], id: usize) -> Vec<usize> {
    std::iter::successors(Some(id), |&id| parents[id]).collect()
}

impl Tree<'_> {
    /// The outermost boxes of these nodes, each with the rest of its path.
    fn gather(&mut self, members: Vec<(&[Title], usize)>) -> Vec<usize> {
        let (mut boxes, mut inner) = (Vec::new(), BTreeMap::new());
        for (path, node) in members {
            match path.split_first() {
                Some((title, rest)) => {
                    let order = (title.kind, title.location.as_ref().map(Location::order), &title.name);
                    inner.entry(order).or_insert((title, Vec::new())).1.push((rest, node));
                }
                None => boxes.push(node),
            }
        }
        for (title, members) in inner.into_values() {
            boxes.push(match self.gather(members) {
                only if only.len() == 1 && title.kind == Kind::Folder => only[0],
                children => self.add(title.clone(), children),
            });
        }
        boxes
    }

    fn add(&mut self, title: Title, mut children: Vec<usize>) -> usize {
        while children.len() > MOST_IN_BOX {
            let kind = if title.kind == Kind::Module { Kind::Module } else { Kind::Folder };
            let part = |part: &[usize]| {
                let name = format!("{} … {}", self.label(part[0]), self.label(part[part.len() - 1]));
                self.add(Title::new(kind, &name), part.to_vec())
            };
            children = children.chunks(MOST_IN_BOX / 2).map(part).collect();
        }
        self.groups.push((title, children));
        self.diagram.nodes.len() + self.groups.len() - 1
    }

    fn title(&self, id: usize) -> Option<&Title> {
        Some(&self.groups[id.checked_sub(self.diagram.nodes.len())?].0)
    }

    fn label(&self, id: usize) -> &str {
        self.title(id).map_or_else(|| &self.diagram.nodes[id].label, |title| &title.name)
    }

    fn is_framework(&self, id: usize) -> bool {
        self.title(id).is_some_and(|title| title.kind == Kind::Framework)
    }

    fn projects(&self) -> BTreeMap<&str, usize> {
        let titles = self.groups.iter().map(|(title, _)| title).zip(self.diagram.nodes.len()..);
        titles.filter(|(title, _)| title.kind == Kind::Project).map(|(title, id)| (title.name.as_str(), id)).collect()
    }

    fn parents(&self) -> Vec<Option<usize>> {
        let first_group = self.diagram.nodes.len();
        let mut parents = vec![None; first_group + self.groups.len()];
        for ((_, children), id) in self.groups.iter().zip(first_group..) {
            children.iter().for_each(|&child| parents[child] = Some(id));
        }
        parents
    }

    /// For each group, how many of these links run between each two of its children.
    fn weights(&self, parents: &[Option<usize>], links: impl Iterator<Item = (usize, usize)>) -> Vec<Weights> {
        let mut weights = vec![Weights::new(); self.groups.len()];
        for (from, to) in links {
            let [from, to] = [from, to].map(|end| ancestry(parents, end).into_iter().rev());
            if let Some((from, to)) = from.zip(to).find(|(from, to)| from != to)
                && let Some(parent) = parents[from]
            {
                *weights[parent - self.diagram.nodes.len()].entry((from, to)).or_default() += 1;
            }
        }
        weights
    }
}

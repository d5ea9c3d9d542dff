//! The viewer's boxes: definitions in modules, in projects, in folders of projects.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;

use super::layout::{Layout, lay_out};
use super::{Diagram, MISSING};
use crate::verdict::Thing;

/// More projects than this are gathered by their paths.
const MOST_LOOSE_PROJECTS: usize = 20;
/// A fuller box is cut into parts, which keeps it readable and its layout quick.
const MOST_IN_BOX: usize = 100;

/// Boxes are numbered with the diagram's nodes first, and then the groups. The last group holds everything.
#[derive(Serialize)]
pub struct Group {
    #[serde(flatten)]
    title: Title,
    #[serde(flatten)]
    layout: Layout,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Title {
    kind: &'static str,
    #[serde(flatten)]
    thing: Thing,
}

impl Title {
    fn new(kind: &'static str, name: &str) -> Self {
        Self { kind, thing: Thing { name: name.to_owned(), location: None } }
    }
}

struct Tree<'a> {
    diagram: &'a Diagram<'a>,
    groups: Vec<(Title, Vec<usize>)>,
}

pub fn groups(diagram: &Diagram) -> Vec<Group> {
    let mut tree = Tree { diagram, groups: Vec::new() };
    let paths = paths(diagram);
    let top = tree.gather(paths.iter().map(Vec::as_slice).zip(0..).collect());
    tree.add(Title::new("root", ""), top);
    let links = tree.links();
    let group = |((title, children), links): ((_, Vec<_>), _)| Group { title, layout: lay_out(&children, &links) };
    tree.groups.into_par_iter().zip(links).map(group).collect()
}

/// The boxes around each node, from the outside in. What is missing stands with a consumer.
fn paths(diagram: &Diagram) -> Vec<Vec<Title>> {
    let projects: BTreeSet<_> = diagram.nodes.iter().filter_map(|node| node.project).collect();
    let path = |position: usize| {
        let consumer = || diagram.edges.iter().find(|edge| edge.to == position).map(|edge| edge.from);
        let host = (diagram.nodes[position].kind == MISSING).then(consumer).flatten().unwrap_or(position);
        let (node, mut path) = (&diagram.nodes[host], Vec::new());
        if let Some(project) = node.project.filter(|_| projects.len() > 1) {
            let ends = project.match_indices(':').map(|(colon, _)| colon).filter(|&colon| colon > 0);
            let folders = ends.chain([project.len()]).filter(|_| projects.len() > MOST_LOOSE_PROJECTS);
            path.extend(folders.map(|end| Title::new("folder", &project[..end])));
            path.push(Title::new("project", project));
        }
        path.push(
            node.module.clone().map_or(Title::new("module", "call sites"), |thing| Title { kind: "module", thing }),
        );
        path
    };
    (0..diagram.nodes.len()).map(path).collect()
}

impl Tree<'_> {
    /// The outermost boxes of these nodes, each with the rest of its path.
    fn gather(&mut self, members: Vec<(&[Title], usize)>) -> Vec<usize> {
        let (mut boxes, mut inner) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (path, node) in members {
            match path.split_first() {
                Some((title, rest)) => inner.entry(title).or_default().push((rest, node)),
                None => boxes.push(node),
            }
        }
        for (title, members) in inner {
            boxes.push(match self.gather(members) {
                only if only.len() == 1 && title.kind == "folder" => only[0],
                children => self.add(title.clone(), children),
            });
        }
        boxes
    }

    fn add(&mut self, title: Title, mut children: Vec<usize>) -> usize {
        while children.len() > MOST_IN_BOX {
            let kind = if title.kind == "module" { "module" } else { "folder" };
            let part = |part: &[usize]| {
                let name = format!("{} … {}", self.label(part[0]), self.label(part[part.len() - 1]));
                self.add(Title::new(kind, &name), part.to_vec())
            };
            children = children.chunks(MOST_IN_BOX / 2).map(part).collect();
        }
        self.groups.push((title, children));
        self.diagram.nodes.len() + self.groups.len() - 1
    }

    fn label(&self, id: usize) -> &str {
        let nodes = &self.diagram.nodes;
        nodes.get(id).map_or_else(|| &self.groups[id - nodes.len()].0.thing.name, |node| &node.label)
    }

    /// For each group, the pairs of its children that an edge runs between.
    fn links(&self) -> Vec<BTreeSet<(usize, usize)>> {
        let first_group = self.diagram.nodes.len();
        let mut parents = vec![None; first_group + self.groups.len()];
        for ((_, children), id) in self.groups.iter().zip(first_group..) {
            children.iter().for_each(|&child| parents[child] = Some(id));
        }
        let ancestry = |id| std::iter::successors(Some(id), |&id: &usize| parents[id]).collect::<Vec<_>>();
        let mut links = vec![BTreeSet::new(); self.groups.len()];
        for edge in &self.diagram.edges {
            let mut pairs = ancestry(edge.from).into_iter().rev().zip(ancestry(edge.to).into_iter().rev());
            if let Some((from, to)) = pairs.find(|(from, to)| from != to)
                && let Some(parent) = parents[from]
            {
                links[parent - first_group].insert((from, to));
            }
        }
        links
    }
}

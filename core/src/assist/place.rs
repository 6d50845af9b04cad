//! Where an offset is in a sketch: the blocks around it, and then the brackets of an expression.

use planpad_language::syntax::sketch::{Kind, Node, Sketch};

use super::project::File;

/// An offset in a file, with the path of groups that leads down to it.
pub struct Place<'f> {
    pub file: &'f File,
    pub offset: usize,
    /// The file first. There is always one.
    pub levels: Vec<Level<'f>>,
    /// How many of the levels are bodies, the file included. The rest are inside one statement.
    pub bodies: usize,
}

/// One part of one group.
#[derive(Clone, Copy)]
pub struct Level<'f> {
    pub group: &'f Node,
    /// The position of the part.
    pub part: usize,
    pub nodes: &'f [Node],
    /// The position of the next level's group. In the last level, that of the name at the offset or of what follows.
    pub at: usize,
}

/// A statement of a body, or an item of an object.
#[derive(Clone, Copy)]
pub struct Item<'f> {
    sketch: &'f Sketch,
    pub nodes: &'f [Node],
}

impl<'f> Place<'f> {
    /// Walks down from the top of the file to `offset`, which counts bytes.
    pub fn new(file: &'f File, offset: usize) -> Place<'f> {
        let mut place = Place { file, offset, levels: Vec::new(), bodies: 1 };
        let (mut group, mut part) = (&file.sketch.root, None);
        loop {
            // Between a carriage return and its line feed, or in a comment, the part before is the nearest.
            let index =
                part.unwrap_or_else(|| group.parts.partition_point(|sibling| sibling.start <= offset).max(1) - 1);
            let nodes = &group.parts[index].nodes[..];
            let touched = &nodes[nodes.partition_point(|node| node.end < offset)..];
            let first = nodes.len() - touched.len();
            let touched = || touched.iter().take_while(|node| node.start <= offset).zip(first..);
            let inner = touched().find(|(node, _)| {
                node.parts
                    .first()
                    .zip(node.parts.last())
                    .is_some_and(|(first, last)| first.start <= offset && offset <= last.end)
            });
            let name = || touched().find(|(node, _)| node.kind == Kind::Name);
            let at = inner.or_else(name).map_or_else(|| nodes.partition_point(|node| node.end <= offset), |(_, at)| at);
            place.levels.push(Level { group, part: index, nodes, at });
            let Some((inner, _)) = inner else { return place };
            if place.bodies == place.levels.len()
                && place.item(nodes).body().is_some_and(|body| body.start == inner.start)
            {
                place.bodies += 1;
            }
            (group, part) = (inner, inner.part_at(offset));
        }
    }

    /// The sketch of the whole file.
    pub fn sketch(&self) -> &'f Sketch {
        &self.file.sketch
    }

    /// Reads `nodes` as a statement, or as an item of an object.
    pub fn item(&self, nodes: &'f [Node]) -> Item<'f> {
        Item { sketch: self.sketch(), nodes }
    }

    /// The blocks around it, outermost first.
    pub fn blocks(&self) -> Vec<Item<'f>> {
        self.levels[..self.bodies - 1].iter().map(|level| self.item(level.nodes)).collect()
    }

    /// The level of the innermost body.
    pub fn statement(&self) -> Level<'f> {
        self.levels[self.bodies - 1]
    }

    /// The innermost level.
    pub fn last(&self) -> Level<'f> {
        self.levels[self.levels.len() - 1]
    }

    /// The name that the offset touches.
    pub fn name(&self) -> Option<&'f Node> {
        let Level { nodes, at, .. } = self.last();
        nodes.get(at).filter(|node| node.kind == Kind::Name && node.start <= self.offset)
    }

    /// Whether it is in the literal text of a string or a heredoc, outside any interpolation.
    pub fn is_in_text(&self) -> bool {
        matches!(self.last().group.kind, Kind::OpenQuote | Kind::OpenHeredoc)
    }

    /// Within a string without interpolation, the same place with that string taken as one word.
    pub fn at_string(&self) -> Option<Place<'f>> {
        let (string, outer) = self.levels.split_last()?;
        self.sketch().word(string.group)?;
        Some(Place { levels: outer.to_vec(), ..*self })
    }

    /// It is after the `=` of an argument.
    pub fn is_in_value(&self) -> bool {
        let Level { nodes, at, .. } = self.statement();
        at > 1 && self.item(nodes).value().is_some()
    }

    /// The other items of a group, without the one at this level.
    pub fn siblings(&self, level: Level<'f>) -> Vec<Item<'f>> {
        let others = level.group.parts.iter().enumerate().filter(|(at, _)| *at != level.part);
        others.map(|(_, part)| self.item(&part.nodes)).collect()
    }
}

impl<'f> Level<'f> {
    /// The nodes of this part that come before the place.
    pub fn before(&self) -> &'f [Node] {
        &self.nodes[..self.at]
    }

    /// The node at the place, or the next one. `None` at the end of the part.
    pub fn node(&self) -> Option<&'f Node> {
        self.nodes.get(self.at)
    }

    /// Whether the node after [`Level::node`] is of this kind.
    pub fn is_followed_by(&self, kind: Kind) -> bool {
        self.nodes.get(self.at + 1).is_some_and(|node| node.kind == kind)
    }

    /// It is at a key that is one word, and so is taken as text.
    pub fn is_plain_key(&self) -> bool {
        self.is_at_key() && self.at == 0 && self.nodes.get(1).is_none_or(is_assignment)
    }

    /// It is in the braces of an object, and before the `=` or `:` of an item.
    pub fn is_at_key(&self) -> bool {
        self.group.kind == Kind::OpenBrace && !self.group.is_for && !self.before().iter().any(is_assignment)
    }
}

impl<'f> Item<'f> {
    /// Empty if it starts with neither a name nor a plain string.
    pub fn name(&self) -> &'f str {
        self.word(0).unwrap_or_default()
    }

    /// A block's label, counted from 0 and without quotes.
    pub fn label(&self, position: usize) -> Option<&'f str> {
        self.word(position + 1)
    }

    /// What follows the `=` or `:`. `None` unless it is an assignment.
    pub fn value(&self) -> Option<&'f [Node]> {
        self.nodes.get(1).filter(|node| is_assignment(node)).map(|_| &self.nodes[2..])
    }

    /// The braces of a block. `None` unless it is one.
    pub fn body(&self) -> Option<&'f Node> {
        let header = self.nodes.iter().take_while(|node| matches!(node.kind, Kind::Name | Kind::OpenQuote)).count();
        self.nodes.get(header).filter(|node| header > 0 && node.kind == Kind::OpenBrace)
    }

    /// The statements of a block.
    pub fn items(self) -> impl Iterator<Item = Item<'f>> {
        self.body().into_iter().flat_map(|body| &body.parts).map(move |part| Item { nodes: &part.nodes, ..self })
    }

    /// The value of an argument of a block.
    pub fn argument(&self, name: &str) -> Option<&'f [Node]> {
        self.items().filter(|item| item.name() == name).find_map(|item| item.value())
    }

    /// The name or plain string that an argument's value starts with.
    pub fn argument_word(&self, name: &str) -> Option<&'f str> {
        Some(self.sketch.word(self.argument(name)?.first()?)?.0)
    }

    fn word(&self, at: usize) -> Option<&'f str> {
        Some(self.sketch.word(self.nodes.get(at)?)?.0)
    }
}

/// The end of `nodes` that is one operand with its steps, such as `a.b[0].c` or `f(x).y`.
pub fn chain<'f>(sketch: &Sketch, nodes: &'f [Node]) -> &'f [Node] {
    let mut start = nodes.len();
    while let Some((node, before)) = nodes[..start].split_last() {
        let follows = |kinds: &[Kind]| before.last().is_some_and(|node| kinds.contains(&node.kind));
        match node.kind {
            _ if follows(&[Kind::Dot, Kind::DoubleColon]) => start -= 2,
            Kind::OpenBracket | Kind::OpenParenthesis if ends_operand(sketch, before) => start -= 1,
            _ => return &nodes[start - 1..],
        }
    }
    nodes
}

/// Whether an operator has to come after these nodes, as against an operand.
pub fn ends_operand(sketch: &Sketch, nodes: &[Node]) -> bool {
    match nodes {
        [.., dot, _] if dot.kind == Kind::Dot => true,
        [.., last] if last.kind == Kind::Name => !matches!(sketch.text(last), "for" | "in" | "if"),
        [.., last] => !last.parts.is_empty() || matches!(last.kind, Kind::Number | Kind::Misquoted | Kind::Ellipsis),
        [] => false,
    }
}

fn is_assignment(node: &Node) -> bool {
    matches!(node.kind, Kind::Equals | Kind::Colon)
}

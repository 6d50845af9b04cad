//! Where a part of a value is written, and what that text refers to.

use std::rc::Rc;

use planpad_language::address::{InstanceKey, Reference, Subject};
use planpad_language::config::Repetition;
use planpad_language::eval::{Name, Scope, each_name};
use planpad_language::source::Span;
use planpad_language::syntax::{Access, Expr, ExprKind, Step, StepKind, Traversal};
use planpad_language::value::{Path, PathStep, Value};
use planpad_planner::graph::{Kind, NodeId};
use planpad_planner::plan::path_step;
use planpad_planner::walk::{At, Each, FrameId, Walk};
use rustc_hash::FxHashMap;

use super::trace::{Spot, Tracer};

/// The expressions that give a [`Spot`] its value, and the scope that they are evaluated in.
pub(super) struct Site {
    frame: FrameId,
    each: Each,
    /// The block that `each` belongs to.
    owner: Option<NodeId>,
    /// Several where nested blocks repeat. Each has the part of the path that leads into its value.
    pub written: Vec<(Rc<Expr>, Path)>,
}

/// A reference, and the steps that the text takes into it.
pub(super) struct Mention<'e> {
    traversal: &'e Traversal,
    /// With the steps that follow it.
    pub span: Span,
    /// From its subject, as far as the steps can be worked out.
    pub path: Path,
    /// It is the whole expression, with no step left out.
    pub is_whole: bool,
}

impl Tracer<'_> {
    /// Nothing is written for a root variable, or for an argument that is left out.
    pub(super) fn site(&self, spot: &Spot) -> Site {
        let (node, frame) = (&self.graph.nodes[spot.id], &self.walk.frames[spot.frame]);
        let module_node = &self.config.modules[node.module];
        let mut site = Site { frame: spot.frame, each: Each::default(), owner: Some(spot.id), written: Vec::new() };
        let expr = match node.kind {
            _ if spot.is_repetition => self.repetition(spot.id).expression(),
            Kind::Local => Some(&module_node.module.locals[node.index].attribute.value),
            Kind::Output => Some(&module_node.module.outputs[node.index].value),
            Kind::Variable => module_node.parent.zip(frame.parent).and_then(|((module, call), parent)| {
                (site.frame, site.each) = (parent, frame.each.clone());
                site.owner = Some(self.graph.node(module, Kind::Call, call));
                let (arguments, name) = (
                    &self.config.modules[module].module.calls[call].arguments,
                    &module_node.module.variables[node.index].name,
                );
                arguments.iter().find(|given| given.name.name == name.name).map(|given| &given.value)
            }),
            Kind::Resource => {
                site.each = self.each_of(spot);
                site.written = self.arguments_at(spot.id, &spot.path);
                None
            }
            _ => None,
        };
        site.written.extend(expr.map(|expr| (expr.clone(), spot.path.clone())));
        site
    }

    /// The `provider` block of a resource, whose values can end up in its plan, as default tags do.
    pub(super) fn provider_site(&self, spot: &Spot) -> Option<Site> {
        let config = self.is_resource(spot).then(|| self.graph.binding(spot.id).config.as_ref())??;
        let (id, mut written) = (config.node?, Vec::new());
        let node = &self.graph.nodes[id];
        let body = &self.config.modules[node.module].module.providers[node.index].body;
        body.each_expression(&mut |attribute, _| written.push((attribute.value.clone(), Path::new())));
        Some(Site { frame: *self.walk.frames_for(id).first()?, each: Each::default(), owner: None, written })
    }

    /// For a resource or a module call.
    pub(super) fn repetition(&self, id: NodeId) -> &Repetition {
        let node = &self.graph.nodes[id];
        let module = &self.config.modules[node.module].module;
        if node.kind == Kind::Resource {
            &module.resources[node.index].repetition
        } else {
            &module.calls[node.index].repetition
        }
    }

    /// The `each` and `count` of the spot's instance. One that the plan did not expand has only its key.
    pub(super) fn each_of(&self, spot: &Spot) -> Each {
        let instances = self.planner.expansions.get(&(spot.id, spot.frame)).map_or(&[][..], Vec::as_slice);
        let found = instances.binary_search_by(|each| each.key.cmp(&spot.key));
        found.map_or_else(|_| Each::of_key(spot.key.clone()), |at| instances[at].clone())
    }

    /// The whole value that is written for `spot`, worked out again. For a resource, its configuration.
    pub(super) fn written_value(&self, spot: &Spot) -> Option<Value> {
        let site = self.site(spot);
        if self.is_resource(spot) {
            return Some(self.graph.binding(spot.id).decoder.evaluate(self.cx, &site.at(self.walk), &mut Vec::new()));
        }
        site.written.first().map(|(expr, _)| site.at(self.walk).value(expr, &mut Vec::new()))
    }

    /// Whether `spot` is in a resource's object, and not in its `count` or `for_each`.
    pub(super) fn is_resource(&self, spot: &Spot) -> bool {
        self.graph.nodes[spot.id].kind == Kind::Resource && !spot.is_repetition
    }

    /// The spot that `path` leads to from the subject of `mention`. `None` for what no declaration gives.
    pub(super) fn spot_in(&self, site: &Site, mention: &Mention, path: &[PathStep]) -> Option<Spot> {
        let reference = Reference::parse(mention.traversal).ok()?;
        if matches!(reference.subject, Subject::Each(name) if &**name == "value") {
            let InstanceKey::Name(key) = &site.each.key else { return None };
            let path = [&[PathStep::Key(key.clone())], path].concat();
            return Some(Spot { path, ..Spot::repetition(site.frame, site.owner?) });
        }
        let frame = &self.walk.frames[site.frame];
        let split_key = |id| match path.split_first().filter(|_| self.repetition(id).is_keyed()) {
            Some((PathStep::Index(at), rest)) => (InstanceKey::Index(*at), rest),
            Some((PathStep::Key(name) | PathStep::Attribute(name), rest)) => (InstanceKey::Name(name.clone()), rest),
            None => (InstanceKey::None, path),
        };
        let Subject::Module(name) = reference.subject else {
            let id = self.graph.target(self.config, frame.module, &reference)?;
            let (key, rest) =
                if self.graph.nodes[id].kind == Kind::Resource { split_key(id) } else { (InstanceKey::None, path) };
            return Some(Spot { key, path: rest.to_vec(), ..Spot::new(site.frame, id) });
        };
        let index = self.config.modules[frame.module].module.calls.get_index_of(name)?;
        let call = self.graph.node(frame.module, Kind::Call, index);
        let (key, rest) = split_key(call);
        let output = self.walk.find_frame(&frame.address.child(name, key.clone())).and_then(|child| {
            let (PathStep::Attribute(name) | PathStep::Key(name)) = rest.first()? else { return None };
            let module = self.walk.frames[child].module;
            let id =
                self.graph.node(module, Kind::Output, self.config.modules[module].module.outputs.get_index_of(name)?);
            Some(Spot { path: rest[1..].to_vec(), ..Spot::new(child, id) })
        });
        output.or(Some(Spot { key, path: rest.to_vec(), ..Spot::new(site.frame, call) }))
    }

    /// The arguments of the resource `id` that `path` leads to or into, and the `for_each` of `dynamic` blocks on it.
    fn arguments_at(&self, id: NodeId, path: &[PathStep]) -> Vec<(Rc<Expr>, Path)> {
        let mut found = Vec::new();
        self.graph.block(self.config, id).body.each_expression(&mut |attribute, blocks| {
            let mut rest = path;
            let mut takes = |name: &str| {
                let at = rest.iter().take(2).position(|step| name_of(step) == Some(name));
                let is_inside = rest.iter().all(|step| name_of(step).is_none());
                let fits =
                    at.filter(|&at| at == 0 || rest.len() < path.len() && !matches!(rest[0], PathStep::Attribute(_)));
                rest = fits.map_or(&[], |at| &rest[at + 1..]);
                fits.is_some() || is_inside
            };
            let mut is_dynamic = false;
            for block in blocks {
                // A `dynamic` block and its `content` stand for one block, which the label names.
                let is_content = std::mem::replace(&mut is_dynamic, &*block.kind.name == "dynamic");
                let name = block.labels.first().filter(|_| is_dynamic).unwrap_or(&block.kind);
                if !is_content && !takes(&name.name) {
                    return;
                }
            }
            if is_dynamic && &*attribute.name.name == "for_each" {
                found.push((attribute.value.clone(), Path::new()));
            } else if !is_dynamic && takes(&attribute.name.name) {
                found.push((attribute.value.clone(), rest.to_vec()));
            }
        });
        let exact = self.graph.binding(id).decoder.argument(path).filter(|_| self.keeps_order(id, path));
        if let Some(exact) = exact.filter(|exact| found.iter().any(|(expr, _)| expr.span == exact.value.span)) {
            found.retain(|(expr, _)| expr.span == exact.value.span);
        }
        found
    }

    /// Whether the blocks on `path` stand in the text as they do in the value: in no set, and none generated.
    fn keeps_order(&self, id: NodeId, path: &[PathStep]) -> bool {
        let mut has_dynamic = false;
        self.graph.block(self.config, id).body.each_expression(&mut |_, blocks| {
            has_dynamic |= blocks.iter().any(|block| &*block.kind.name == "dynamic");
        });
        let mut schema = &self.graph.binding(id).schema.block;
        !has_dynamic
            && path.iter().filter_map(name_of).all(|name| match schema.nested(name) {
                Some((nesting, inner)) => {
                    schema = inner;
                    nesting != planpad_language::schema::Nesting::Set
                }
                None => true,
            })
    }
}

impl Site {
    /// For an expression by itself. `owner` is the block that gives `at` its `each`.
    pub fn of_expression(at: At, owner: Option<NodeId>, expr: &Rc<Expr>) -> Site {
        Site {
            frame: at.frame,
            each: at.each.cloned().unwrap_or_default(),
            owner,
            written: vec![(expr.clone(), Path::new())],
        }
    }

    /// The scope in `walk` that evaluates this site's expressions.
    pub fn at<'w>(&'w self, walk: &'w Walk) -> At<'w> {
        walk.at(self.frame).with_each(&self.each)
    }

    /// The same place in another walk of the same configuration.
    pub fn in_other<'w>(&'w self, walk: &Walk, other: &'w Walk) -> Option<At<'w>> {
        Some(other.at(other.find_frame(&walk.frames[self.frame].address)?).with_each(&self.each))
    }

    /// The innermost part of `expr` that gives the value at `path`, and what is left of the path. With
    /// `picks_arm`, a conditional counts as the arm that it takes.
    pub fn narrow<'e>(
        &self,
        walk: &Walk,
        mut expr: &'e Expr,
        mut path: &'e [PathStep],
        picks_arm: bool,
    ) -> (&'e Expr, &'e [PathStep]) {
        let value = |expr| self.at(walk).value(expr, &mut Vec::new());
        loop {
            let inner = match (&expr.kind, path) {
                (ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner), _) => Some((&**inner, path)),
                (ExprKind::JsonString(string), _) => string.template.as_ref().ok().map(|inner| (inner, path)),
                (ExprKind::Conditional(choice), _) if picks_arm => {
                    let truth = value(&choice.condition).as_bool();
                    truth.map(|truth| (if truth { &choice.if_true } else { &choice.if_false }, path))
                }
                (ExprKind::Tuple(items), [PathStep::Index(at), rest @ ..]) => items.get(*at).map(|item| (item, rest)),
                (ExprKind::Object(items), [step, rest @ ..]) => {
                    let item = items
                        .iter()
                        .rfind(|item| name_of(step).is_some_and(|name| value(&item.key).as_str() == Some(name)));
                    item.map(|item| (&item.value, rest))
                }
                _ => None,
            };
            let Some(inner) = inner else { return (expr, path) };
            (expr, path) = inner;
        }
    }

    /// Each valid reference in `expr`. Computed keys are evaluated, so that a path reaches as far as it can.
    pub fn mentions<'e>(&self, walk: &Walk, expr: &'e Expr) -> Vec<Mention<'e>> {
        let mut accesses = FxHashMap::default();
        collect_accesses(expr, &mut accesses);
        let mut found = Vec::new();
        each_name(expr, &mut |name| {
            let Name::Reference(traversal) = name else { return };
            let Ok(reference) = Reference::parse(traversal) else { return };
            let (span, further) = accesses.get(&traversal.root.span.start).copied().unwrap_or((traversal.span(), &[]));
            let further = further.iter().map(|access| match access {
                Access::Step(step) => path_step(step),
                Access::Index(key, span) => {
                    let key = self.at(walk).value(key, &mut Vec::new());
                    path_step(&Step { kind: StepKind::Index(key.clone()), span: *span })
                        .filter(|_| key.marks().is_empty())
                }
                Access::Splat(..) => None,
            });
            let steps: Vec<_> = reference.rest.iter().map(path_step).chain(further).collect();
            let is_whole = span == expr.span && steps.iter().all(Option::is_some);
            found.push(Mention { traversal, span, path: steps.into_iter().map_while(|step| step).collect(), is_whole });
        });
        found
    }
}

impl Mention<'_> {
    /// The value that it starts from, with no cause added, and how many steps of `path` that has taken already.
    pub fn subject(&self, at: At) -> (Value, usize) {
        let (value, left) = at.resolve(self.traversal, &mut Vec::new());
        let all = Reference::parse(self.traversal).map_or(0, |reference| reference.rest.len());
        (value, all.saturating_sub(left.len()).min(self.path.len()))
    }
}

/// The name that a step looks up, be it an attribute or a map's key.
pub(super) fn name_of(step: &PathStep) -> Option<&str> {
    match step {
        PathStep::Attribute(name) | PathStep::Key(name) => Some(name),
        PathStep::Index(_) => None,
    }
}

/// Each reference that has further steps, by its start: the span with those steps, and the steps.
fn collect_accesses<'e>(expr: &'e Expr, found: &mut FxHashMap<u32, (Span, &'e [Access])>) {
    if let ExprKind::Access(source, steps) = &expr.kind
        && matches!(source.kind, ExprKind::Reference(_))
    {
        found.insert(source.span.start, (expr.span, steps));
    }
    expr.parts().into_iter().for_each(|inner| collect_accesses(inner, found));
}

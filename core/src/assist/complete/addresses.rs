//! Arguments that name something and do not evaluate it: addresses, provider configurations and attributes.
//!
//! An address is offered whole, dots and all, since there are few of them and any part may be the one remembered.

use planpad_language::address::{Mode, ModulePath};
use planpad_language::config::Module;
use planpad_language::order::Order;
use planpad_language::syntax::sketch::{Kind, Node};
use rustc_hash::FxHashSet;

use super::{Enter, ItemKind, LIKELY, Offer, RARE, REQUIRED, USUAL, verbatim};
use crate::assist::language::Role;
use crate::assist::members::Member;
use crate::assist::place::{chain, ends_operand};
use crate::assist::symbol::{About, Symbol, SymbolKind};
use crate::assist::typed::Typed;

/// Module calls are followed until this many addresses are on offer.
const ADDRESSES: usize = 2_000;

impl<'s> Offer<'s> {
    /// Offers the resources and module calls that an argument with this role can name, except the enclosing block.
    pub(super) fn addresses(&mut self, role: Role) {
        if !self.take_whole_chain() {
            return;
        }
        let (module, block) = (self.scope.module.clone(), self.scope.place.blocks().pop());
        let modes: &[Mode] = match block.map_or("", |block| block.name()) {
            _ if matches!(role, Role::Dependencies | Role::Failures) => &[Mode::Managed, Mode::Data, Mode::Ephemeral],
            _ if role == Role::Actions => &[Mode::Action],
            "override_module" => &[],
            "override_data" => &[Mode::Data],
            _ => &[Mode::Managed],
        };
        let takes_calls = !matches!(
            block.map(|block| block.name()),
            Some("import" | "override_resource" | "override_data" | "action_trigger")
        );
        let enclosing = self.own_address();
        let mut modules = vec![(ModulePath::default(), module.clone())];
        while let Some((path, inner)) = modules.pop().filter(|_| self.items.len() < ADDRESSES) {
            let resources = inner.resources.keys().filter(|resource| modes.contains(&resource.mode));
            let mut symbols: Vec<Symbol> = resources.map(|resource| Symbol::of_resource(&inner, resource)).collect();
            let calls = inner.calls.keys().filter(|_| takes_calls && role != Role::Failures);
            symbols.extend(calls.map(|name| Symbol::new(&inner, SymbolKind::Call, name)));
            for symbol in symbols {
                let address = path.qualify(symbol.address());
                if address != enclosing {
                    self.add_about(&address, &About::Symbol(symbol), if path.is_root() { LIKELY } else { USUAL });
                }
            }
            // A module can call itself while someone types, so depth is bounded as well as number.
            for name in
                inner.calls.keys().filter(|_| matches!(role, Role::Addresses | Role::Former) && path.0.len() < 4)
            {
                modules.extend(self.scope.project.callee(&inner, name).map(|callee| (path.child(name), callee)));
            }
        }
        match role {
            Role::Former => self.stored(&module),
            Role::Failures => self.checked(&module),
            _ => {}
        }
    }

    /// On the left of `providers`, the names are those of the module that is called.
    pub(super) fn provider_names(&mut self, expected: &Member, is_key: bool) {
        if self.is_quoted || !self.take_whole_chain() {
            return;
        }
        let (project, place) = (self.scope.project, self.scope.place);
        if expected.role == Role::Aliases {
            let name = place.item(place.statement().nodes).name();
            self.add(&format!("{name}."), ItemKind::Type, USUAL);
            return;
        }
        let module = expected.module.clone().filter(|_| is_key).unwrap_or_else(|| project.module(&place.file.folder));
        let passed = module.required_providers.values().flat_map(|required| &required.configuration_aliases);
        let mut names: Vec<String> = module.providers.keys().chain(passed).map(ToString::to_string).collect();
        names.extend(module.required_providers.keys().map(ToString::to_string));
        let implied = module.resources.values().filter(|block| block.provider.span.is_none());
        names.extend(implied.map(|block| block.provider.name.to_string()));
        for block in place.siblings(place.levels[0]).into_iter().filter(|_| !is_key) {
            if let ("provider" | "mock_provider", Some(name)) = (block.name(), block.label(0)) {
                names.push(block.argument_word("alias").map_or(name.to_owned(), |alias| format!("{name}.{alias}")));
            }
        }
        names.order();
        names.dedup();
        for name in &names {
            let has_alias = name.contains('.');
            self.add(name, ItemKind::Type, if has_alias { LIKELY } else { USUAL });
        }
    }

    /// For `ignore_changes`.
    pub(super) fn attributes(&mut self, expected: &Member) {
        let (place, level) = (self.scope.place, self.scope.place.last());
        if place.levels.len() == place.bodies {
            self.add("all", ItemKind::Keyword, USUAL);
            return;
        }
        let written = self.chain_before();
        if ends_operand(place.sketch(), level.before()) {
            return;
        }
        self.is_prompted = !written.is_empty();
        let mut names = written.iter().filter(|node| node.kind == Kind::Name).map(|node| place.sketch().text(node));
        let holder =
            expected.typed.clone().and_then(|top| names.try_fold(top, |typed, name| typed.members(Some(name)).pop()));
        let listed: Vec<&str> =
            place.siblings(level).iter().filter(|item| item.nodes.len() == 1).map(|item| item.name()).collect();
        for typed in holder.iter().flat_map(|typed| typed.members(None)).filter(Typed::is_settable) {
            if !written.is_empty() || !listed.contains(&typed.name()) {
                self.add_about(typed.name(), &About::Schema(typed.clone()), USUAL);
            }
        }
    }

    /// What the state holds in a module. That which no block declares is what a `from` is most likely to want.
    fn stored(&mut self, module: &Module) {
        self.enter = Enter::Never;
        let planned = &self.scope.project.latest.planned;
        let node = planned.program.config.modules.iter().find(|node| node.module.folder == module.folder);
        let Some((node, state)) = node.zip(planned.state.as_ref()) else { return };
        let mut offered: FxHashSet<String> = self.items.iter().map(|item| item.label.clone()).collect();
        for instance in state.instances.keys().filter(|stored| stored.resource.mode == Mode::Managed).take(ADDRESSES) {
            let path = instance.module.path();
            let Some(inner) = path.0.strip_prefix(&node.path.0[..]) else { continue };
            let calls: String = instance.module.0[node.path.0.len()..]
                .iter()
                .map(|(name, key)| format!("module.{name}{key}."))
                .collect();
            let whole = format!("{calls}{}", instance.resource);
            let call = inner.first().map(|name| (format!("module.{name}"), REQUIRED));
            for (address, rank) in
                call.into_iter().chain([(whole.clone(), REQUIRED), (format!("{whole}{}", instance.key), RARE)])
            {
                if offered.insert(address.clone()) {
                    let item = self.add(&address, ItemKind::Resource, rank);
                    (item.detail, item.snippet) = ("in the state".to_owned(), Some(verbatim(&address)));
                }
            }
        }
    }

    fn checked(&mut self, module: &Module) {
        let variables = module.variables.keys().map(|name| Symbol::new(module, SymbolKind::Variable, name));
        let outputs = module.outputs.keys().map(|name| Symbol::new(module, SymbolKind::Output, name));
        let checks = module.checks.keys().map(|name| Symbol::new(module, SymbolKind::Check, name));
        for symbol in variables.chain(outputs).chain(checks) {
            self.add_about(&symbol.address(), &About::Symbol(symbol.clone()), LIKELY);
        }
    }

    /// Has items replace all the steps before the cursor. False where no address can start or go on.
    fn take_whole_chain(&mut self) -> bool {
        let place = self.scope.place;
        if let Some(first) = self.chain_before().first() {
            (self.from, self.enter) = (first.start, Enter::IfPrefix);
        }
        !ends_operand(place.sketch(), place.last().before())
    }

    /// The steps before the dot that the cursor's word follows.
    pub(super) fn chain_before(&self) -> &'s [Node] {
        let place = self.scope.place;
        match place.last().before() {
            [before @ .., dot] if dot.kind == Kind::Dot && ends_operand(place.sketch(), before) => {
                chain(place.sketch(), before)
            }
            _ => &[],
        }
    }
}

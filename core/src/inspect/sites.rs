//! Where the configuration evaluates an expression: in which module, for which instances, and with which names.
//!
//! One piece of text can have many sites, since a folder can be called as many modules.

use std::rc::Rc;

use planpad_language::config::{Child, Condition, Module, ModuleId};
use planpad_language::eval::{Decoder, Name, each_name};
use planpad_language::source::Span;
use planpad_language::syntax::{Attribute, Block, Expr};
use planpad_planner::graph::{Kind, NodeId, connection_schema, guessed, provisioner_schema};
use planpad_planner::walk::Program;

use super::locate::{Reading, Written};

/// One place where the plan evaluates a piece of text, with all that it takes to evaluate it again.
#[derive(Clone)]
pub struct Site<'p> {
    pub module: ModuleId,
    /// The declaration that it is written in.
    pub node: Option<NodeId>,
    pub repeat: Repeat,
    pub code: Code<'p>,
    /// Says how the plan treats it, where that is not plain.
    pub remark: Option<&'static str>,
    /// The variable or output that takes the value, if that is declared sensitive or ephemeral.
    pub secret: Option<NodeId>,
}

/// How often a site is evaluated, which also decides the names in its scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    /// It has no scope.
    Constant,
    /// Once in each instance of the module.
    Module,
    /// And for each instance of the resource, call or provider.
    Instances,
    /// Likewise, with `self`.
    Objects,
    /// In a variable's validation.
    Validation,
    /// For each element of the root's `import` block at this position.
    Import(usize),
}

/// What is evaluated at a site.
#[derive(Clone)]
pub enum Code<'p> {
    Expression(Rc<Expr>),
    Body(&'p Decoder),
    /// One that the plan matches against its schema only in passing.
    OwnBody(Rc<Decoder>),
    /// The name of the declaration, which stands for its value.
    Name,
}

/// They hold addresses, types and keywords, which only look like expressions.
const NOT_VALUES: &str = "type provider providers ignore_changes from to configuration_aliases when on_failure method";
/// They are read while loading, or only for what they name.
const SETTINGS: &str = "description sensitive ephemeral nullable deprecated source version alias depends_on \
                        replace_triggered_by prevent_destroy create_before_destroy destroy";
const PROVISIONER: &str = "A provisioner is evaluated during apply. This is as much as the plan knows.";

impl Site<'_> {
    /// Whether one of this site's expressions holds `span`.
    pub fn covers(&self, span: Span) -> bool {
        self.expression_at(span).is_some()
    }

    /// The whole of the expression that holds `span`.
    pub fn expression_at(&self, span: Span) -> Option<Rc<Expr>> {
        match &self.code {
            Code::Expression(expr) => expr.span.contains(span).then(|| expr.clone()),
            Code::Body(decoder) => decoder.expression_at(span),
            Code::OwnBody(decoder) => decoder.expression_at(span),
            Code::Name => None,
        }
    }

    fn renders_templates(&self) -> bool {
        let mut found = false;
        let mut visit =
            |name: Name| found |= matches!(name, Name::Function(function) if function.name.ends_with("templatefile"));
        match &self.code {
            Code::Expression(expr) => each_name(expr, &mut visit),
            Code::Body(decoder) => decoder.each_name(&mut visit),
            Code::OwnBody(decoder) => decoder.each_name(&mut visit),
            Code::Name => {}
        }
        found
    }
}

/// The sites that reach `target`, which is in `written`.
pub fn sites<'p>(program: &'p Program, written: &Written, target: Span) -> Vec<Site<'p>> {
    let mut found = Vec::new();
    if let Some(assignment) = written.argument.as_ref().filter(|_| written.kind == Reading::Variables) {
        return vec![given(program, assignment)];
    }
    let mut keep = |site: Site<'p>| {
        let reaches = if written.kind == Reading::Template { site.renders_templates() } else { site.covers(target) };
        if reaches {
            found.push(site);
        }
    };
    let folder = folder_of(program, target);
    let is_near = |module: &ModuleId| {
        written.kind == Reading::Template || *program.config.modules[*module].module.folder == *folder
    };
    for module in program.config.modules.ids().filter(is_near) {
        program.graph.nodes_of(module).for_each(|node| of_node(program, node, &mut keep));
        for (at, import) in
            program.config.modules[module].module.imports.iter().enumerate().filter(|_| module == ModuleId::ROOT)
        {
            let site = |repeat, expr| Site::new(module, None, repeat, expr);
            import.for_each.iter().for_each(|expr| keep(site(Repeat::Module, expr)));
            let keys = import.to.module.iter().filter_map(|(_, key)| key.as_ref()).chain(&import.to.key);
            keys.chain([&import.id]).for_each(|expr| keep(site(Repeat::Import(at), expr)));
        }
    }
    match &written.argument {
        Some(argument) if found.is_empty() => other(program, written, argument),
        _ => found,
    }
}

/// Where the name of a declaration is at `at`.
pub fn of_name<'p>(program: &'p Program, block: &Block, at: Span) -> Vec<Site<'p>> {
    let is_name = block.labels.last().is_some_and(|name| name.span.contains(at));
    let site = |node: NodeId| {
        let declaration = &program.graph.nodes[node];
        let repeat = match declaration.kind {
            Kind::Variable | Kind::Output | Kind::CallEnd => Repeat::Module,
            Kind::Resource => Repeat::Objects,
            _ => return None,
        };
        let secret = secret(program, node);
        Some(Site { module: declaration.module, node: Some(node), repeat, code: Code::Name, remark: None, secret })
    };
    declared_at(program, block.header).filter(|_| is_name).filter_map(site).collect()
}

/// The nodes whose declaration has this header, one or two for each module that its folder is called as.
pub fn declared_at(program: &Program, header: Span) -> impl Iterator<Item = NodeId> {
    program.graph.nodes.ids().filter(move |&node| program.graph.header(&program.config, node) == header)
}

/// Whether `node` is a variable or an output that is declared sensitive, and whether ephemeral.
pub fn secrecy(program: &Program, node: NodeId) -> (bool, bool) {
    let declaration = &program.graph.nodes[node];
    let module = &program.config.modules[declaration.module].module;
    match declaration.kind {
        Kind::Variable => {
            (module.variables[declaration.index].sensitive, module.variables[declaration.index].ephemeral)
        }
        Kind::Output => (module.outputs[declaration.index].sensitive, module.outputs[declaration.index].ephemeral),
        _ => (false, false),
    }
}

fn secret(program: &Program, node: NodeId) -> Option<NodeId> {
    (secrecy(program, node) != (false, false)).then_some(node)
}

impl<'p> Site<'p> {
    fn new(module: ModuleId, node: Option<NodeId>, repeat: Repeat, expr: &Rc<Expr>) -> Site<'p> {
        Site { module, node, repeat, code: Code::Expression(expr.clone()), remark: None, secret: None }
    }
}

fn of_node<'p>(program: &'p Program, node: NodeId, keep: &mut dyn FnMut(Site<'p>)) {
    let Program { graph, config, .. } = program;
    let (id, index) = (graph.nodes[node].module, graph.nodes[node].index);
    let module: &Module = &config.modules[id].module;
    let site = |repeat, expr: &Rc<Expr>| Site::new(id, Some(node), repeat, expr);
    let body = |repeat, code| Site { module: id, node: Some(node), repeat, code, remark: None, secret: None };
    let mut conditions = |repeat, conditions: &[Condition]| {
        conditions
            .iter()
            .flat_map(|condition| [&condition.condition, &condition.error_message])
            .for_each(|expr| keep(site(repeat, expr)))
    };
    match graph.nodes[node].kind {
        Kind::Variable => conditions(Repeat::Validation, &module.variables[index].validations),
        Kind::Check => conditions(Repeat::Module, &module.checks[index].asserts),
        Kind::Local => keep(site(Repeat::Module, &module.locals[index].attribute.value)),
        Kind::Output => {
            conditions(Repeat::Module, &module.outputs[index].preconditions);
            keep(Site { secret: secret(program, node), ..site(Repeat::Module, &module.outputs[index].value) });
        }
        Kind::Provider => {
            let Some((name, block)) = module.providers.get_index(index) else { return };
            let decoder = match program.registry.find(&module.provider_source(&name.local_name)) {
                Some(provider) => Decoder::new(&block.body, &provider.config_schema().block),
                None => guessed(&block.body).1,
            };
            block.for_each.iter().for_each(|expr| keep(site(Repeat::Module, expr)));
            keep(body(Repeat::Instances, Code::OwnBody(Rc::new(decoder))));
        }
        Kind::Resource => {
            let block = &module.resources[index];
            conditions(Repeat::Instances, &block.preconditions);
            conditions(Repeat::Objects, &block.postconditions);
            block.repetition.expression().into_iter().for_each(|expr| keep(site(Repeat::Module, expr)));
            block.provider.key.iter().for_each(|expr| keep(site(Repeat::Instances, expr)));
            keep(body(Repeat::Instances, Code::Body(&graph.binding(node).decoder)));
            let connections =
                block.provisioners.iter().flat_map(|provisioner| &provisioner.connection).chain(&block.connection);
            let connections = connections.map(|connection| Decoder::new(&connection.body, &connection_schema()));
            let commands = block.provisioners.iter();
            let commands = commands.filter_map(|provisioner| {
                Some(Decoder::new(&provisioner.body, &provisioner_schema(&provisioner.kind.name)?))
            });
            for decoder in commands.chain(connections) {
                keep(Site { remark: Some(PROVISIONER), ..body(Repeat::Objects, Code::OwnBody(Rc::new(decoder))) });
            }
        }
        Kind::Call => {
            let call = &module.calls[index];
            call.repetition.expression().into_iter().for_each(|expr| keep(site(Repeat::Module, expr)));
            let keys = call.providers.iter().filter_map(|(_, passed)| passed.key.as_ref());
            keys.for_each(|expr| keep(site(Repeat::Instances, expr)));
            for argument in &call.arguments {
                let secret = match config.modules[id].children[index] {
                    Child::Loaded(child) => variable(program, child, &argument.name.name),
                    _ => None,
                };
                let secret = secret.and_then(|variable| self::secret(program, variable));
                keep(Site { secret, ..site(Repeat::Instances, &argument.value) });
            }
        }
        Kind::CallEnd => {}
    }
}

/// The node of the variable `name`, if `module` declares one.
pub fn variable(program: &Program, module: ModuleId, name: &str) -> Option<NodeId> {
    let index = program.config.modules[module].module.variables.get_index_of(name)?;
    Some(program.graph.node(module, Kind::Variable, index))
}

fn given<'p>(program: &Program, assignment: &Attribute) -> Site<'p> {
    let node = variable(program, ModuleId::ROOT, &assignment.name.name);
    let remark = match program.given.get(&assignment.name.name) {
        _ if node.is_none() => Some("The root module has no such variable, so the plan does not use this."),
        Some(given) if given.span == Some(assignment.value.span) => None,
        _ => Some("The plan does not use this: the variable gets its value from elsewhere."),
    };
    let secret = node.and_then(|node| secret(program, node));
    Site { remark, secret, ..Site::new(ModuleId::ROOT, None, Repeat::Constant, &assignment.value) }
}

/// For an argument that no walk evaluates: a default, a setting, or one that is overridden or not expected.
fn other<'p>(program: &Program, written: &Written, argument: &Attribute) -> Vec<Site<'p>> {
    let name = &*argument.name.name;
    let block_kind = written.block.as_ref().map_or("", |block| &block.kind.name);
    let folder = folder_of(program, argument.span);
    let mut modules = program.config.modules.entries().filter(|(_, node)| *node.module.folder == *folder);
    if let Some(block) = written.block.as_ref().filter(|_| (block_kind, name) == ("variable", "default")) {
        let name = &block.labels[0].name;
        let is_given = |(_, node): (_, &planpad_language::config::ModuleNode)| match node.parent {
            None => program.given.get(name).is_some_and(|given| !given.value.is_null()),
            Some((parent, call)) => {
                let arguments = &program.config.modules[parent].module.calls[call].arguments;
                arguments.iter().any(|argument| argument.name.name == *name)
            }
        };
        let node = modules.clone().find_map(|(module, _)| variable(program, module, name));
        let remark = (node.is_some() && modules.all(is_given)).then_some("The variable is given a value as well.");
        let secret = node.and_then(|node| secret(program, node));
        return vec![Site { remark, secret, ..Site::new(ModuleId::ROOT, None, Repeat::Constant, &argument.value) }];
    }
    if NOT_VALUES.split(' ').any(|listed| listed == name) && block_kind != "locals" {
        return Vec::new();
    }
    let is_setting = block_kind == "terraform" || SETTINGS.split_whitespace().any(|listed| listed == name);
    let remark = (!is_setting).then_some("The plan does not use this argument.");
    let mut has_names = false;
    each_name(&argument.value, &mut |_| has_names = true);
    let owners: Vec<NodeId> = written.block.iter().flat_map(|block| declared_at(program, block.header)).collect();
    let site = |(module, _)| {
        let node = owners.iter().copied().find(|&node| program.graph.nodes[node].module == module);
        let is_repeated = node.is_some() && !matches!(name, "depends_on" | "source" | "version");
        let repeat = if is_repeated { Repeat::Instances } else { Repeat::Module };
        let secret = node.filter(|_| name == "value").and_then(|node| secret(program, node));
        Site { remark, secret, ..Site::new(module, node, repeat, &argument.value) }
    };
    match has_names {
        true => modules.map(site).collect(),
        false => modules.take(1).map(|module| Site { repeat: Repeat::Constant, ..site(module) }).collect(),
    }
}

fn folder_of(program: &Program, span: Span) -> String {
    program.cx.sources.get(span.file).path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned()
}

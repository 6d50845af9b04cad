//! Provisioners and their connections, which are checked and never run.

use planpad_language::config::{Provisioner, ResourceBlock};
use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::eval::Decoder;

use super::At;
use crate::graph::{connection_schema, provisioner_schema};

impl At<'_> {
    /// Evaluates a provisioner's arguments and its connection, for their errors alone.
    pub fn provisioner(
        &self,
        provisioner: &Provisioner,
        block: Option<&ResourceBlock>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let kind = &provisioner.kind;
        let Some(schema) = provisioner_schema(&kind.name) else {
            let error = Diagnostic::error(kind.span, Code::MissingRequiredProvisionerPlugin);
            return diagnostics.push(error.detail("The provisioners are `local-exec`, `remote-exec` and `file`."));
        };
        if let Some(value) = self.body(&Decoder::new(&provisioner.body, &schema), diagnostics) {
            let given = |names: &[&str]| {
                names.iter().filter(|name| value.get(name).is_some_and(|argument| !argument.is_null())).count()
            };
            let code = match (&*kind.name, given(&["source", "content"]), given(&["inline", "script", "scripts"])) {
                ("file", 0, _) => Some(Code::MustProvideOneOfSourceOrContent),
                ("file", 2, _) => Some(Code::CannotSetBothSourceAndContent),
                ("remote-exec", _, 0 | 2..) => Some(Code::InvalidRemoteExecProvisionerConfiguration),
                _ => None,
            };
            let detail = if &*kind.name == "file" {
                "Set exactly one of `source` and `content`."
            } else {
                "Set exactly one of `inline`, `script` and `scripts`."
            };
            diagnostics.extend(code.map(|code| Diagnostic::error(provisioner.header, code).detail(detail)));
        }
        // A provisioner's `connection` adds to that of its resource, and wins where both set an argument.
        let of_resource = block.and_then(|block| block.connection.as_ref());
        let bodies = of_resource.into_iter().chain(&provisioner.connection).map(|connection| connection.body.clone());
        if let Some(body) = bodies.reduce(|outer, inner| outer.overridden_by(&inner)) {
            self.body(&Decoder::new(&body, &connection_schema()), diagnostics);
        }
    }
}

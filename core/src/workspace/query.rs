//! Every question that the page and the command line ask besides running a command.
//!
//! A row of the table gives a query's name, the types of its argument and its answer, and the code that answers it.
//! `npm run generate` turns the rows into TypeScript, with their doc comments.
//!
//! Invariant: no query changes the latest analysis. Without one, a query answers null or an empty list.

use std::rc::Rc;

use planpad_language::config;
use planpad_language::dialect::Dialect;
use planpad_language::provider::Registry;
use planpad_language::syntax::sketch;
use planpad_planner::plan::Planner;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Workspace;
use crate::analysis::Planned;
use crate::commands::queries as commands;
use crate::scenario::{FileVersion, cuts, defaults, identity, related, replay};
use crate::{assist, explain, inspect, share, snippets, view};

/// Declares [`Query`], [`Workspace::ask`] and the types for TypeScript from one table, so that they cannot disagree.
macro_rules! queries {
    ($($(#[doc = $doc:literal])* $name:literal $variant:ident($argument:ty) -> $answer:ty = $work:expr;)*) => {
        /// A question with its argument. In JSON it is tagged by its name: `{"explain.stages": "random_pet.a"}`.
        #[derive(Deserialize)]
        pub enum Query {
            $($(#[doc = $doc])* #[serde(rename = $name)] $variant(Box<RawValue>),)*
        }

        impl Workspace {
            /// The answer to a query, as JSON. It fails if the argument is not of the query's type.
            pub fn ask(&self, query: Query) -> serde_json::Result<String> {
                match query {
                    $(Query::$variant(argument) => Answer::$variant(self, &argument),)*
                }
            }
        }

        /// Gives each query a function of its own name, by which the site can leave it for later, with the code that reads
        /// its argument.
        struct Answer;

        #[allow(non_snake_case, reason = "each function stands for a row of the table")]
        impl Answer {
            $(#[inline(never)]
            fn $variant(workspace: &Workspace, argument: &RawValue) -> serde_json::Result<String> {
                let work: fn(&Workspace, $argument) -> $answer = $work;
                planpad_language::serialize::compact(&work(workspace, serde_json::from_str(argument.get())?))
            })*
        }

        /// The types of each query's argument and answer, by its name.
        #[cfg(feature = "typescript")]
        #[derive(ts_rs::TS)]
        #[allow(non_snake_case, clippy::type_complexity, reason = "each field stands for a row of the table")]
        pub struct Queries {
            $($(#[doc = $doc])* #[ts(rename = $name)] pub $variant: ($argument, $answer),)*
        }
    };
}

queries! {
    /// Every function, those of providers included, with each group's together. It needs no analysis.
    "assist.functions" Functions(Option<Dialect>) -> Vec<assist::FunctionDocs> =
        |workspace, dialect| assist::functions(&**workspace.latest_registry(), dialect.unwrap_or_default());
    /// What can be written at the cursor.
    "assist.complete" Complete(assist::Typing) -> Option<assist::Completions> =
        |workspace, typing| assist::complete(workspace.latest.as_ref()?, typing);
    /// The function whose arguments the cursor is among.
    "assist.signature" Signature(assist::Typing) -> Option<assist::Signature> =
        |workspace, typing| assist::signature(workspace.latest.as_ref()?, typing);
    /// The documentation of a word.
    "assist.hover" Hover(assist::Spot) -> Option<assist::Hover> =
        |workspace, spot| assist::hover(workspace.latest.as_ref()?, spot);
    /// Where a word is declared.
    "assist.definition" Definition(assist::Spot) -> Option<assist::Definition> =
        |workspace, spot| assist::definition(workspace.latest.as_ref()?, spot);
    /// Every place that names what a word does.
    "assist.references" References(assist::Spot) -> Option<assist::References> =
        |workspace, spot| assist::references(workspace.latest.as_ref()?, spot);
    /// The edits that rename a word.
    "assist.rename" Rename(assist::NewName) -> Option<assist::Renaming> =
        |workspace, new_name| assist::rename(workspace.latest.as_ref()?, new_name);

    /// Makes one edit of the Cloud tab.
    "cloud.edit" EditCloud(view::CloudEdit) -> view::EditedCloud =
        |workspace, edit| view::edit_cloud(workspace.planned(), edit);

    /// Reads the output of `show -json` for a plan. It does not use the latest analysis.
    "plan.read" ReadRealPlan(String) -> view::RealPlanReading =
        |workspace, text| view::read_real_plan(&text, &*workspace.registry);

    /// Takes the position of an entry in the analysis, the `path` of one of its lines or null for the whole entry, and
    /// whether that line shows only the old value.
    "explain.why" Why((usize, Option<String>, bool)) -> Option<Vec<explain::ShownChain>> =
        |workspace, (entry, path, is_prior)| explain::why(workspace.latest.as_ref()?, entry, path.as_deref(), is_prior);
    /// The instances that `explain.stages` takes. Those that do not change are among them.
    "explain.instances" PlannedInstances(()) -> Vec<explain::StagedInstance> =
        |workspace, ()| workspace.planner().map(explain::instances).unwrap_or_default();
    /// How the resource instance at an address was planned.
    "explain.stages" Stages(String) -> Option<explain::Stages> =
        |workspace, address| explain::stages_of(workspace.planner()?, &address);
    /// What the block at this path and UTF-16 offset stands for in the plan.
    "explain.block" Block((String, u32)) -> Option<explain::BlockNodes> =
        |workspace, (path, offset)| explain::block_at(workspace.planner()?, &path, offset);

    /// The values of the smallest expression that holds a selection.
    "inspect.at" Values(inspect::ValueQuestion) -> Option<inspect::Inspection> =
        |workspace, question| workspace.values_at(question);
    /// The values of a file's locals and outputs. Secrets are hidden.
    "inspect.inline" InlineHints(inspect::Selection) -> Vec<inspect::Hint> =
        |workspace, file| workspace.list(|planned| inspect::inline_hints(planned, &file));
    /// The ids of the graph's nodes and modules whose declaration holds a selection, the most exact first.
    "inspect.nodes" Nodes(inspect::Selection) -> Vec<String> =
        |workspace, selection| workspace.list(|planned| inspect::nodes_at(planned, &selection));
    /// For each resource among these nodes: its id, some of its instances, and how many there are in all.
    "inspect.instances" Instances(Vec<String>) -> Vec<(String, Vec<inspect::Instance>, usize)> =
        |workspace, ids| workspace.list(|planned| inspect::instances(planned, &ids));
    /// The address of each module instance but the root.
    "inspect.scopes" Scopes(()) -> Vec<String> =
        |workspace, ()| workspace.list(|planned| inspect::module_instances(planned.walk()));
    /// Takes the address of a module instance, which is empty for the root, and a line of the console.
    "inspect.evaluate" Evaluate((String, String)) -> Option<inspect::Evaluation> =
        |workspace, (module, line)| Some(inspect::evaluate(workspace.planned()?, &module, &line));

    /// The keys of the pieces that the minimiser can cut out of each layer.
    "scenario.pieces" Pieces(Vec<cuts::Layer>) -> Vec<Vec<String>> =
        |_, layers| layers.iter().map(cuts::pieces).collect();
    /// The text of a file without some of its pieces.
    "scenario.cut" Cut(cuts::Cut) -> String =
        |_, cut| cuts::cut(&cut);
    /// The text of each file without the blocks that the minimiser's goal does not lead to.
    "scenario.related" Related(related::Focus) -> Vec<String> = |_, focus| related::only_related(focus);
    /// For each diagnostic, what the minimiser knows it by after a cut.
    "scenario.openings" Openings(Vec<String>) -> Vec<String> =
        |_, places| places.iter().map(|place| identity::opening(place)).collect();
    /// Whether `replay.sh` must ask before it runs anything.
    "scenario.replay" CheckReplay(replay::Replay) -> replay::ReplayVerdict =
        |_, script| replay::check(&script);
    /// For each file, the strings that its variables have as defaults.
    "scenario.defaults" Defaults(Vec<FileVersion>) -> Vec<Vec<defaults::VariableDefault>> =
        |_, files| files.iter().map(defaults::defaults).collect();

    /// An `import` block, or null if the address is not that of a managed resource's instance.
    "snippet.import" ImportBlock(snippets::ImportWish) -> Option<snippets::ImportBlock> =
        |_, wish| snippets::import_block(&wish);
    /// The `terraform` block without which an expression cannot call the functions of providers.
    "snippet.requirements" Requirements(String) -> String =
        |_, expression| snippets::requirements_of(&expression);

    /// Reads what follows `planpad` on a command line.
    "commands.read" ReadLine(Vec<String>) -> commands::LineReading = |_, arguments| commands::read_line(&arguments);
    /// Takes a path, its text and ranges of bytes, and gives the lines that each points into.
    "commands.snippets" Snippets((String, String, Vec<(usize, usize)>)) -> Vec<Option<commands::Snippet>> =
        |_, (path, text, ranges)| commands::snippets(&path, &text, &ranges);
    /// Takes paths with their texts, and gives the folders that those lead to.
    "commands.leads" Leads(Vec<(String, String)>) -> commands::Leads = |_, files| commands::leads(&files);
    /// Takes the summaries and details of errors, and the time, and gives the `-json` stream that reports them.
    "commands.streamErrors" StreamErrors((Vec<(String, String)>, Option<String>)) -> String =
        |_, (errors, now)| commands::stream_of_errors(errors, now);
    /// Takes every path of a repository, each with its text or null, and gives its root modules, the likeliest first.
    "roots.find" Roots(Vec<(String, Option<String>)>) -> Vec<commands::Root> =
        |_, files| commands::roots(files.iter().map(|(path, text)| (path.as_str(), text.as_deref())));
    /// Takes the folder of the root module if it is in the same repository, and paths with their texts. Gives the
    /// modules and the files that those can lead to.
    "roots.reach" Reach((Option<String>, Vec<(String, String)>)) -> commands::Reach =
        |_, (root, files)| commands::reach(root.as_deref(), &files);
    /// Takes a module's `version` argument and the versions that there are, and gives the one to download.
    "modules.choose" ChooseVersion((Option<String>, Vec<String>)) -> Option<String> =
        |_, (constraint, versions)| config::newest_allowed(constraint.as_deref(), &versions).cloned();
    /// Whether the next line belongs to the same expression as these. It needs no analysis.
    "console.isUnfinished" IsUnfinished(String) -> bool = |_, lines| sketch::is_unfinished(&lines);

    /// Finds what should stay out of a shared scenario. It does not use the latest analysis.
    "share.review" Review(share::ReviewQuestion) -> share::Review =
        |workspace, question| share::review(&question, &workspace.registry);
}

impl Workspace {
    fn planned(&self) -> Option<&Planned> {
        Some(&self.latest.as_ref()?.planned)
    }

    fn planner(&self) -> Option<&Planner> {
        self.planned()?.planner.as_ref()
    }

    /// What `find` gives for the latest analysis, or nothing if there is none.
    fn list<T>(&self, find: impl FnOnce(&Planned) -> Vec<T>) -> Vec<T> {
        self.planned().map(find).unwrap_or_default()
    }

    /// With the providers that the files of the latest analysis declare.
    fn latest_registry(&self) -> &Rc<dyn Registry> {
        self.planned().map_or(&self.registry, |planned| &planned.program.registry)
    }
}

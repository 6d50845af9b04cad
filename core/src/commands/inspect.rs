//! `inspect FILE:LINE:COLUMN`: plans, and prints the value and the type of the expression there in each instance.

use planpad_language::diagnostic::{Code, Diagnostic};
use planpad_language::source::{Sources, Span, clean_path};
use unicode_segmentation::UnicodeSegmentation;

use super::Run;
use super::flags::Flags;
use super::plan::plan_and_advise;
use crate::inspect::{self, Inspection, Wish, joined};

/// More rows than this are only counted.
const ROWS: usize = 1_000;

/// Writes nothing, and succeeds whenever the place has a value, even if the plan has errors.
pub fn inspect(run: &mut Run, flags: &Flags) -> Result<(), Diagnostic> {
    let [place] = &flags.rest[..] else {
        return Err(invalid("Give one place, after any flags, as in `inspect main.tf:3:12`.".to_owned()));
    };
    find(&run.cx.sources, place)?;
    let planned = plan_and_advise(run, flags)?;
    run.wrote.clear();
    // Generating configuration adds a file, and so renumbers them.
    let sources = &planned.program.cx.sources;
    let at = find(sources, place)?;
    let reveal = flags.is_on("show-sensitive");
    let at_level = |level| inspect::inspect(&planned, at, &Wish { level, reveal, take: ROWS, ..Wish::default() });
    let found = at_level(0).ok_or_else(|| {
        Diagnostic::error(at, Code::NoValueHere)
            .detail(format!("The plan evaluates nothing at `{place}`."))
            .hint("Point into an expression, or at the name of an argument, a variable, a resource or an output.")
    })?;
    // A step of a traversal is followed by the whole of it.
    let whole = found.steps.iter().position(|is_step| !is_step).filter(|level| *level > 0).and_then(at_level);
    run.text =
        [found].iter().chain(&whole).map(|inspection| text(sources, at, inspection)).collect::<Vec<_>>().join("\n");
    run.verdict = Some(true);
    Ok(())
}

/// The character at `FILE:LINE:COLUMN`, counted from 1 as diagnostics do.
fn find(sources: &Sources, place: &str) -> Result<Span, Diagnostic> {
    let mut parts = place.rsplitn(3, ':');
    let mut index = || parts.next()?.parse::<usize>().ok()?.checked_sub(1);
    let (Some(column), Some(line), Some(path)) = (index(), index(), parts.next()) else {
        return Err(invalid(format!("`{place}` is not `FILE:LINE:COLUMN`, with both numbers counted from 1.")));
    };
    let source = sources.find(&clean_path(path)).ok_or_else(|| {
        invalid(format!("The workspace has no file `{path}`.")).suggest(path, None, sources.under("."))
    })?;
    let lines = || source.bytes.split_inclusive(|byte| *byte == b'\n');
    let bytes = lines().nth(line).ok_or_else(|| invalid(format!("`{path}` ends at line {}.", lines().count())))?;
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()).trim_end_matches(['\r', '\n']);
    let characters = || text.grapheme_indices(true).filter(|(_, character)| *character != "\u{feff}");
    let (offset, character) = characters()
        .nth(column)
        .ok_or_else(|| invalid(format!("Line {} of `{path}` ends at column {}.", line + 1, characters().count())))?;
    let start = lines().take(line).map(<[u8]>::len).sum::<usize>() + offset;
    Ok(Span::new(source.id, start, start + character.len()))
}

fn invalid(detail: String) -> Diagnostic {
    Diagnostic::error(None, Code::InvalidPlace).detail(detail)
}

fn text(sources: &Sources, at: Span, found: &Inspection) -> String {
    let Inspection { range, rows, .. } = found;
    let mut out = format!("{}:{}:{}", range.filename, range.start.line, range.start.column);
    // The text of a secret default is the secret itself.
    if rows.iter().all(|row| !row.hides) {
        let written = sources.text(Span { start: range.start.byte, end: range.end.byte, ..at });
        let first = written.lines().next().unwrap_or_default();
        out += &format!(": {first}{}", if first.len() < written.len() { " …" } else { "" });
    }
    out.push('\n');
    found.notes.iter().for_each(|note| out += &format!("  note:  {note}\n"));
    for row in rows {
        let label = [&*row.instance, &row.iteration].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>();
        if !label.is_empty() || rows.len() > 1 {
            out += &format!("\n{}\n", if label.is_empty() { "(root)".to_owned() } else { label.join(", ") });
        }
        row.value.iter().for_each(|value| out += &format!("  value: {}\n", joined(value).replace('\n', "\n  ")));
        row.ty.iter().for_each(|ty| out += &format!("  type:  {ty}\n"));
        row.notes.iter().for_each(|note| out += &format!("  note:  {note}\n"));
        for (at, link) in row.origins.iter().flat_map(|chain| chain.iter().enumerate()) {
            out += &format!("  {:7}{link}\n", if at == 0 { "why:" } else { "" });
        }
    }
    if found.total > rows.len() {
        out += &format!("\n{}{} more not shown.\n", if found.capped { "Over " } else { "" }, found.total - rows.len());
    }
    if rows.iter().any(|row| row.hides) {
        out += "\n`-show-sensitive` shows what is hidden.\n";
    }
    out
}

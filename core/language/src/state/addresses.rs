//! Reads the addresses that a state file holds as strings. Each function wants the whole text to be one address.

use std::rc::Rc;

use super::CheckSubject;
use crate::address::{ConfigResource, InstanceKey, Mode, ModuleInstance, ProviderInstance, ProviderSource, Resource};
use crate::limits;
use crate::syntax::is_identifier;
use crate::value::normalize;

/// `module.a["x"].module.b`, or nothing for the root.
pub fn module(text: &str) -> Option<ModuleInstance> {
    whole(text, Cursor::module)
}

/// Old states name a module instance here, which counts as its whole call.
pub fn dependency(text: &str) -> Option<ConfigResource> {
    whole(text, |cursor| Some(ConfigResource { module: cursor.module()?.path(), resource: cursor.resource()? }))
}

/// Reads a provider configuration's address, such as `provider["registry.opentofu.org/hashicorp/aws"].west`.
pub fn provider(text: &str) -> Option<ProviderInstance> {
    whole(text, |cursor| {
        let module = cursor.module()?.path();
        cursor.name().filter(|name| &**name == "provider")?;
        let source = match cursor.key()? {
            InstanceKey::Name(source) => provider_source(&source)?,
            // As Terraform 0.12 wrote it: `provider.aws.west`.
            InstanceKey::None => ProviderSource::implied(&cursor.name()?),
            InstanceKey::Index(_) => return None,
        };
        let alias = if cursor.rest.is_empty() { None } else { Some(cursor.name()?) };
        Some(ProviderInstance { module, source, alias, key: cursor.key()? })
    })
}

/// `kind` is the `object_kind` beside it.
pub fn checkable(kind: &str, text: &str) -> Option<(ModuleInstance, CheckSubject, InstanceKey)> {
    whole(text, |cursor| {
        let module = cursor.module()?;
        let mut named = || cursor.name().filter(|keyword| **keyword == *kind).and_then(|_| cursor.name());
        let subject = match kind {
            "output" => CheckSubject::Output(named()?),
            "check" => CheckSubject::Check(named()?),
            "var" => CheckSubject::Variable(named()?),
            _ => CheckSubject::Resource(cursor.resource()?),
        };
        Some((module, subject, cursor.key()?))
    })
}

fn provider_source(text: &str) -> Option<ProviderSource> {
    let text = text.to_lowercase();
    let parts: Vec<&str> = text.split('/').collect();
    let is_sound = |part: &&str| {
        !part.is_empty() && part.chars().all(|character| character.is_alphanumeric() || "-_.:".contains(character))
    };
    let (host, namespace, name) = match parts[..] {
        _ if !parts.iter().all(is_sound) => return None,
        [name] | [_, "-", name] => return Some(ProviderSource::implied(name)),
        [namespace, name] => (ProviderSource::DEFAULT_HOST, namespace, name),
        // OpenTofu takes over what Terraform got from its own registry.
        // OpenTofu: internal/tofumigrate/tofumigrate.go
        ["registry.terraform.io", namespace, name] => (ProviderSource::DEFAULT_HOST, namespace, name),
        [host, namespace, name] => (host, namespace, name),
        _ => return None,
    };
    Some(ProviderSource { host: host.into(), namespace: namespace.into(), name: name.into() })
}

fn whole<'a, T>(text: &'a str, read: impl FnOnce(&mut Cursor<'a>) -> Option<T>) -> Option<T> {
    let mut cursor = Cursor { rest: text, is_at_start: true };
    read(&mut cursor).filter(|_| cursor.rest.is_empty())
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    is_at_start: bool,
}

impl Cursor<'_> {
    fn module(&mut self) -> Option<ModuleInstance> {
        let mut steps = Vec::new();
        while steps.len() < limits::MODULE_DEPTH && self.keyword("module") {
            steps.push((self.name()?, self.key()?));
        }
        Some(ModuleInstance(steps.into()))
    }

    fn resource(&mut self) -> Option<Resource> {
        let mode = [Mode::Data, Mode::Ephemeral].into_iter().find(|mode| self.keyword(mode.name()));
        Some(Resource { mode: mode.unwrap_or(Mode::Managed), type_name: self.name()?, name: self.name()? })
    }

    /// Steps over `word` if it is the next name.
    fn keyword(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.name().is_some_and(|name| *name == *word);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    fn name(&mut self) -> Option<Rc<str>> {
        let text = if std::mem::take(&mut self.is_at_start) { self.rest } else { self.rest.strip_prefix('.')? };
        let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        self.rest = rest;
        (name.len() <= limits::NAME_BYTES && is_identifier(name)).then(|| name.into())
    }

    fn key(&mut self) -> Option<InstanceKey> {
        if let Some(quoted) = self.rest.strip_prefix("[\"") {
            let (name, rest) = unquote(quoted)?;
            self.rest = rest.strip_prefix(']')?;
            return Some(InstanceKey::Name(normalize(&name).as_ref().into()));
        }
        let Some(inside) = self.rest.strip_prefix('[') else { return Some(InstanceKey::None) };
        let (digits, rest) = inside.split_once(']')?;
        self.rest = rest;
        digits.parse().ok().map(InstanceKey::Index)
    }
}

/// The string that `text` starts inside, and what follows its closing quote.
fn unquote(mut text: &str) -> Option<(String, &str)> {
    let mut found = String::new();
    loop {
        let (next, length) = match text.as_bytes() {
            [b'"', ..] => return Some((found, &text[1..])),
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            [b'\\', form @ (b'u' | b'U'), ..] => {
                let length = if *form == b'u' { 6 } else { 10 };
                (char::from_u32(u32::from_str_radix(text.get(2..length)?, 16).ok()?)?, length)
            }
            [b'\\', escape, ..] => {
                (char::from(b"\n\r\t\"\\"[b"nrt\"\\".iter().position(|letter| letter == escape)?]), 2)
            }
            _ => text.chars().next().map(|next| (next, next.len_utf8()))?,
        };
        found.push(next);
        text = &text[length..];
    }
}

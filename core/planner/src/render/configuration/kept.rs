//! Keeps the JSON of each declaration with its module, since a keystroke changes few of them.

use std::cell::RefCell;
use std::rc::Rc;

use planpad_language::config::Module;
use planpad_language::eval::Context;
use planpad_language::limits::WORK;
use planpad_language::schema::Schema;
use rustc_hash::FxHashMap;

/// What the JSON of a declaration depends on besides its text.
#[derive(Default)]
pub(super) struct Setting {
    pub schema: Option<Rc<Schema>>,
    pub provider_key: String,
}

/// Each text with the fuel that its constants took, by the address of its declaration. That lives as long as this does.
#[derive(Default)]
struct Texts(RefCell<FxHashMap<*const (), (Setting, String, u64)>>);

/// Appends what `write` appends for a declaration of `module`, without calling it if an earlier run has.
pub(super) fn write_once<T>(
    (cx, module, declaration): (&Context, &Module, &T),
    setting: Setting,
    out: &mut String,
    write: &dyn Fn(&Setting, &mut String),
) {
    let texts = module.memo.get(|_| true, Texts::default);
    let (address, start, spent) = (std::ptr::from_ref(declaration).cast(), out.len(), cx.spent());
    if let Some((kept, text, fuel)) = texts.0.borrow().get(&address)
        && kept.schema.as_ref().map(Rc::as_ptr) == setting.schema.as_ref().map(Rc::as_ptr)
        && kept.provider_key == setting.provider_key
        && spent + fuel <= WORK
    {
        cx.spend(*fuel as usize);
        return out.push_str(text);
    }
    write(&setting, out);
    if cx.check_fuel(None).is_ok() {
        texts.0.borrow_mut().insert(address, (setting, out[start..].to_owned(), cx.spent() - spent));
    }
}

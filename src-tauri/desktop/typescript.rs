//! Writes `ui/api/types.ts`, so that the page's types are the Rust ones.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

pub struct Types {
    config: Config,
    declarations: BTreeMap<String, String>,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_none() {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.declarations.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

impl Types {
    /// The type's name, with its declaration noted.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

pub fn module() -> String {
    let mut types = Types { config: Config::new().with_large_int("number"), declarations: BTreeMap::new() };
    types.visit::<bobbin_engine::Update>();
    let commands = crate::commands::signatures(&mut types).join("\n");
    let declarations = types.declarations.into_values().collect::<Vec<_>>().join("\n");
    format!(
        "// Generated from the Rust types by scripts/types. Do not edit.\n\n{declarations}\nexport type Commands = {{\n{commands}\n}};\n"
    )
}

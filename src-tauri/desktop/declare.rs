//! Makes Tauri's handlers, and the page's types, from the list in `commands`. Names resolve where that list stands.

macro_rules! commands {
    (@engine $app:ident $engine:ident) => { let $engine = $app.state::<Shell>().engine()?; let _ = &$engine; };
    (@engine $app:ident $engine:ident without_engine) => {};
    (|$app:ident, $engine:ident| $($(#[$needs:ident])? $name:ident($($argument:ident: $type:ty),*) -> $reply:ty = $body:expr;)*) => {
        $(
            #[tauri::command(rename_all = "snake_case")]
            async fn $name($app: AppHandle, $($argument: $type),*) -> Result<$reply> {
                let reply: Result<$reply> = async {
                    commands!(@engine $app $engine $($needs)?);
                    $body
                }.await;
                reply.inspect_err(|error| $app.state::<Shell>().home.log(stringify!($name), Some(error.code)))
            }
        )*

        pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool {
            tauri::generate_handler![$($name),*]
        }

        #[cfg(debug_assertions)]
        pub fn signatures(types: &mut crate::typescript::Types) -> Vec<String> {
            vec![$({
                let fields: &[String] = &[$(format!("{}: {}", stringify!($argument), types.name::<$type>())),*];
                let arguments = if fields.is_empty() { String::new() } else { format!("{{ {} }}", fields.join(", ")) };
                format!("  {}: {{ arguments: [{arguments}], reply: {} }},", stringify!($name), types.name::<$reply>())
            }),*]
        }
    };
}

pub(crate) use commands;

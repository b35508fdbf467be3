//! Shell scripts, which packages of every format use, though no contestant's language table has them.

use std::path::Path;

use serde_json::json;

use crate::language::Languages;

/// Gives `.sh` to Bash, unless the user's problems.toml has a language for it.
pub fn add_bash(languages: &mut Languages) {
    if languages.of_file(Path::new("a.sh")).is_none() && languages.named("bash").is_err() {
        let row =
            json!({ "extensions": ["sh", "bash"], "run": "bash {source}", "processes": true });
        let row = serde_json::from_value(row).expect("the row is well formed");
        languages.change("bash", &row).expect("the row is whole");
    }
}

//! The reports, each read back with a real parser.

mod files;
mod github;
pub mod html;
mod json;
mod junit;
mod spreadsheet;

use crate::test_dir::TestDir;

/// Prints markup, workflow commands and every byte there is, on both streams.
pub const NOISY_C: &str = r###"#include <stdio.h>
static void say(FILE *to) {
    fputs("</script><script>document.title='run'</script>\n]]><!--&amp;\n::error::forged\n##[error]forged\n", to);
    for (int byte = 0; byte < 256; byte++) fputc(byte, to);
    fputs("\xef\xbf\xbe\xef\xbf\xbf\xed\xa0\x80\n", to);
}
int main(void) { say(stdout); say(stderr); }
"###;

/// The problem `sum`, whose `three.c` is declared to get `verdict`.
fn declaring(verdict: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.write("three.c", crate::class::THREE_C);
    dir.manifest(&format!("reference = \"sum.c\"\nexpect = {{ \"three.c\" = \"{verdict}\" }}"));
    dir
}

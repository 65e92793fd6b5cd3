use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::extract::{Language, outline};

fn names(text: &str) -> Vec<String> {
    let symbols = outline(Language::of("a.js").unwrap(), "a.js", text).unwrap();
    symbols.into_iter().map(|symbol| format!("{} {}", symbol.kind, symbol.qualified_name)).collect()
}

#[test]
fn a_typedef_declares_the_same_symbols_however_it_is_laid_out() {
    let tagged = "/**\n * @typedef {Object} Pen\n * @property {string} ink é\n * @prop {number} [width=1]\n */";
    let inline = "/** @typedef {{\n *   ink: string,\n *   width?: number }} Pen */";
    for text in [tagged, inline, &tagged.replace('\n', "\r\n"), &inline.replace('\n', "\r\n")] {
        assert_eq!(names(text), ["type Pen", "property Pen.ink", "property Pen.width"], "{text}");
    }
}

#[test]
fn a_type_nested_past_the_limit_loses_only_itself() {
    let text = format!("/** @typedef {{{}A{}}} Deep */ function after() {{}}", "(".repeat(5_000), ")".repeat(5_000));
    assert_eq!(names(&text), ["function after", "type Deep"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_comment_hides_the_code_after_it(
        comment in r#"( @(typedef|param|property|callback|template|import|overload|returns|type) \{?|import\("m"\)|function|new|typeof |from |a|é|=>|\.\.\.|[ \n<>(){}\[\]'"*?!|&.,:=]){0,40}"#
    ) {
        let found = names(&format!("/** {comment} */ function after(a, {{ b }}) {{}}"));
        prop_assert_eq!(&found[0], "function after");
    }
}

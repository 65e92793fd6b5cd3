use super::resolver;
use crate::modules::{Manifests, expectations};

fn check(manifests: &[(&str, &str)], others: &str, lines: &str) -> Manifests {
    expectations::check(resolver, manifests, others, lines)
}

#[test]
fn relative_specifiers_follow_the_compilers_preferences() {
    check(
        &[("tool/package.json", r#"{"main": "lib/start.js"}"#)],
        "typed.js codec.ts cli data.json.bak",
        "a.ts ./shelf shelf.ts
         a.ts ./shelf/ shelf/index.ts
         shelf/rows/top.ts .. shelf/index.ts
         shelf/other.ts . shelf/index.ts
         a.ts ./shelf.service shelf.service.ts
         a.ts ./banner.js banner.tsx
         a.ts ./codec.mjs codec.mts
         a.ts ./cli cli.ts
         a.js ./typed typed.d.ts
         a.js ./typed.js typed.d.ts
         a.js ./data data.json
         a.js ./data.json data.json
         a.js ./look.css look.css
         a.js ./logo.svg?raw logo.svg
         a.js style-loader!./look.css look.css
         app/(shop)/[id]/#1/page.tsx ./part app/(shop)/[id]/#1/part.tsx
         tool/test/a.js .. tool/lib/start.js
         a.ts ./absent missing
         a.ts ../a missing
         a.ts /etc/passwd missing",
    );
}

#[test]
fn outside_packages_lose_their_subpath() {
    check(
        &[],
        "",
        "a.ts react-dom/client package:react-dom
         a.ts @scope/name/deep package:@scope/name
         a.ts node:fs/promises package:fs
         a.ts fs package:fs
         a.ts bun:test package:bun:test
         a.ts @/unconfigured missing
         a.ts ~/unconfigured missing",
    );
}

#[test]
fn aliases_come_from_the_config_that_owns_the_file() {
    let base = "\u{feff}{ // shared\r\n\"compilerOptions\": {\"paths\": {\"@app/*\": [\"./over/*\", \"./src/*\"],
        \"vue\": [\"./node_modules/vue/dist\"], \"*\": [\"./types/*\"],},},}";
    check(
        &[
            ("package.json", r#"{"dependencies": {"@app/published": "1"}}"#),
            ("tsconfig.base.json", base),
            ("tsconfig.json", r#"{"files": [], "references": [{"path": "./tsconfig.web.json"}]}"#),
            ("tsconfig.web.json", r#"{"extends": ["@tsconfig/absent", "./tsconfig.base"], "include": ["src"]}"#),
            ("old/jsconfig.json", r#"{"compilerOptions": {"baseUrl": "js", "rootDirs": ["js", "generated"]}}"#),
        ],
        "src/theme.ts",
        "src/a.ts @app/theme over/theme.ts
         src/a.ts @app/maths src/maths.ts
         src/a.ts @app/look.css src/look.css
         src/a.ts @app/absent missing
         src/a.ts @app/published package:@app/published
         src/a.ts vue package:vue
         src/a.ts react package:react
         old/js/a.js parts/button old/js/parts/button.jsx
         old/js/a.js parts/absent missing
         old/js/a.js ./routes old/generated/routes.js",
    );
}

#[test]
fn exports_and_imports_choose_the_file() {
    let widgets = r##"{"name": "@loom/widgets", "imports": {"#db": "./src/db.js", "#log": "pino", "#gone": "./gone.js"},
        "exports": {"./*": "./src/parts/*/index.ts", "./dual": {"require": "./dual.cjs", "import": "./dual.mjs"}}}"##;
    check(
        &[("pnpm-workspace.yaml", "packages:\n  - kits/*\n"), ("kits/widgets/package.json", widgets)],
        "kits/widgets/form/slider.ts",
        "a.ts @loom/widgets/form/slider kits/widgets/src/parts/form/slider/index.ts
         a.ts @loom/widgets/dual kits/widgets/dual.mjs
         a.cjs @loom/widgets/dual kits/widgets/dual.cjs
         a.ts @loom/widgets/absent missing
         kits/widgets/a.ts #db kits/widgets/src/db.ts
         kits/widgets/a.ts #log package:pino
         kits/widgets/a.ts #gone missing
         kits/widgets/a.ts #undefined missing",
    );
}

#[test]
fn unbuilt_entry_points_lead_to_their_sources() {
    let manifests = check(
        &[
            ("package.json", r#"{"workspaces": {"packages": ["./p/*"]}}"#),
            ("p/config/package.json", r#"{"name": "config"}"#),
            (
                "p/config/base.json",
                r#"{"compilerOptions": {"rootDir": "${configDir}/code", "paths": {"~": ["./x.ts"]}}}"#,
            ),
            ("p/units/package.json", r#"{"name": "units", "exports": {".": {"types": "./out/public.d.ts"}}}"#),
            ("p/units/tsconfig.json", r#"{"extends": "config/base.json", "compilerOptions": {"outDir": "out"}}"#),
            ("p/core/package.json", r#"{"name": "core", "main": "lib/common/index.js"}"#),
            ("p/core/tsconfig.json", r#"{"compilerOptions": {"outDir": "lib"}, "include": ["ts/**/*"]}"#),
            ("p/plain/package.json", r#"{"name": "plain", "exports": {"./*": "./dist/esm5/*.mjs"}}"#),
            ("p/bundle/package.json", r#"{"name": "bundle", "main": "dist/bundle.umd.js"}"#),
        ],
        "p/units/src/public.ts p/plain/src/helper.ts",
        "a.ts units p/units/code/public.ts
         p/units/code/a.ts ~ p/config/x.ts
         a.ts core p/core/ts/common/index.ts
         a.ts core/lib/browser p/core/ts/browser/index.ts
         a.ts core/lib/browser/widget p/core/ts/browser/widget.tsx
         a.ts core/shared/react p/core/shared/react/index.d.ts
         a.ts core/lib/absent missing
         p/core/test/a.js .. p/core/ts/common/index.ts
         a.ts plain/tool p/plain/src/tool.ts
         p/plain/a.ts ./generated/helper missing
         a.ts bundle p/bundle/src/index.ts",
    );
    assert_eq!(manifests.problems(), []);
}

#[test]
fn an_absent_subpath_is_not_the_entry_point_that_an_alias_names() {
    check(
        &[
            ("tsconfig.json", r#"{"compilerOptions": {"paths": {"core": ["./p/core/src/index.ts"]}}}"#),
            ("package.json", r#"{"workspaces": ["p/*"]}"#),
            ("p/core/package.json", r#"{"name": "core", "typings": "lib/index.d.ts"}"#),
        ],
        "",
        "a.ts core p/core/src/index.ts
         a.ts core/shared/absent missing",
    );
}

#[test]
fn only_real_members_capture_a_name() {
    check(
        &[
            (
                "package.json",
                r#"{"workspaces": ["p/**", "!p/retired"], "dependencies": {"vue": "^3", "kit": "^2.0.0"}}"#,
            ),
            ("p/ui/package.json", r#"{"name": "ui", "dependencies": {"renamed": "file:../../shared"}}"#),
            ("p/retired/package.json", r#"{"name": "retired"}"#),
            ("p/ui/test/fixtures/react/package.json", r#"{"name": "react"}"#),
            ("tests/mono/package.json", r#"{"workspaces": ["*"]}"#),
            ("tests/mono/zod/package.json", r#"{"name": "zod"}"#),
            ("integrations/vue/package.json", r#"{"name": "vue", "version": "1.0.0"}"#),
            ("libs/kit/package.json", r#"{"name": "kit", "version": "2.1.0"}"#),
            ("libs/scoped/package.json", r#"{"name": "@own/scoped"}"#),
            ("shared/package.json", "{}"),
        ],
        "p/retired/index.js p/ui/test/fixtures/react/index.js integrations/vue/index.js",
        "a.ts ui p/ui/index.ts
         a.ts retired package:retired
         a.ts react package:react
         a.ts zod package:zod
         tests/mono/a.ts zod tests/mono/zod/index.js
         a.ts vue package:vue
         a.ts kit libs/kit/index.ts
         a.ts @own/scoped libs/scoped/index.ts
         p/ui/a.ts renamed shared/index.ts",
    );
}

#[test]
fn a_broken_manifest_is_named_and_costs_only_itself() {
    let manifests = check(
        &[
            ("bad/package.json", "{\"name\": "),
            ("bad/tsconfig.json", "{\n\"compilerOptions\": {"),
            (
                "good/tsconfig.json",
                r#"{"extends": ["./absent.json", "../../outside.json", "@tsconfig/node"], "compilerOptions": {"baseUrl": "."}}"#,
            ),
            ("unread.json", "{"),
        ],
        "",
        "bad/a.ts ./b bad/b.ts
         bad/a.ts ./look.css bad/look.css
         bad/a.ts react package:react
         good/a.ts b good/b.ts",
    );
    let faulty = ["bad/package.json", "bad/tsconfig.json", "good/tsconfig.json"];
    let problems = manifests.problems();
    assert_eq!(problems.iter().map(|(path, _)| path).collect::<Vec<_>>(), faulty);
    assert!(problems[1].1.contains("line 2"), "{problems:?}");
    assert_eq!(manifests.paths_read(), faulty);
}

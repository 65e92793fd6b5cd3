//! Each project of `vocab-examples/` passes, and fails for a small slip.

use crate::support::{Project, copy_folder, repository};

/// A copy of the example, whose baseline is just what `ark accept` would write.
fn example(name: &str) -> Project {
    let project = Project::new(&[]);
    copy_folder(&repository().join("vocab-examples").join(name), &project.root());
    let said = project.exits(0, &["check"]) + &project.exits(0, &["accept"]);
    assert!(said.starts_with("passed") && said.contains("nothing to change"), "{said}");
    project
}

#[test]
fn the_typescript_shop() {
    let project = example("shop");
    project.write("src/app/report.ts", "import { Money } from '@shop/domain';\nimport '@shop/infra/config';\n");
    assert_eq!(project.violations(), ["src/app/report.ts:2 src/app/report.ts -> src/infra/config.ts"]);
}

#[test]
fn the_laravel_app() {
    let project = example("laravel");
    let (controller, model) = ("app/Http/Controllers/InvoiceController.php", "app/Models/Invoice.php");
    project.substitute(controller, "Gate::authorize('view', $invoice);", "Gate::allows('view', $invoice);");
    project.substitute(model, "now()]);", r"now()]); new \App\Actions\PayInvoice(env('X'), config('x'));");
    let expected = [
        format!("{model}:11 {model} -> app/Actions/PayInvoice.php"),
        format!(r"{controller}:11 {controller}#App\Http\Controllers\InvoiceController::show"),
        format!(r"{model}:11 {model}#App\Models\Invoice::markPaid env"),
    ];
    assert_eq!(project.violations(), expected);
}

#[test]
fn the_django_project() {
    let project = example("django");
    project.substitute("loans/views.py", "@login_required\n", "");
    project.write("loans/reports.py", "from catalog import services\nfrom catalog.models import Book\n");
    let expected =
        ["loans/reports.py:2 loans/reports.py -> catalog/models.py", "loans/views.py:9 loans/views.py#borrow"];
    assert_eq!(project.violations(), expected);
}

#[test]
fn the_go_service() {
    let project = example("go-service");
    let file = "internal/adapters/web/debug.go";
    let imports = "import (\n\t\"log\"\n\t\"example.com/links/internal/adapters/memory\"\n)\n";
    project.write(
        file,
        format!("package web\n{imports}func dump(all memory.Links) {{\n\tlog.Print(all)\n\tlog.Fatalln()\n}}\n"),
    );
    let expected =
        [format!("{file}:4 {file} -> internal/adapters/memory/memory.go"), format!("{file}:8 {file} -> Fatalln")];
    assert_eq!(project.violations(), expected);
}

#[test]
fn the_manuals_vocabularies_hold_for_the_shop() {
    let page = std::fs::read_to_string(repository().join("docs/vocabulary.md")).unwrap();
    let vocabularies: Vec<&str> = page.split("```").filter_map(|block| block.strip_prefix("yaml")).collect();
    assert!(!vocabularies.is_empty());
    for vocabulary in vocabularies {
        let project = Project::shop();
        project.write(super::VOCABULARY, vocabulary);
        assert_eq!(project.violations(), super::NONE);
    }
}

//! The page's files, which are part of the binary, and the headers that confine them.

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::Response;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// What draws a map and a check. The HTML report carries these too.
pub(super) const DRAWING: &[(&str, &str)] = files![
    "base.css",
    "diagram.css",
    "diagram.js",
    "dom.js",
    "findings.css",
    "findings.js",
    "graph.js",
    "inspector.js",
    "matrix.js"
];

/// What needs a server.
const APPLICATION: &[(&str, &str)] = files![
    "api.js",
    "app.css",
    "app.js",
    "completion.js",
    "concepts.js",
    "editor.js",
    "highlight.js",
    "icon.svg",
    "index.html",
    "map.js",
    "projects.js",
    "proof.js",
    "query.css",
    "query.js",
    "region.js",
    "route.js",
    "rows.js",
    "source.js",
];

/// With trusted types required and no policy allowed, the browser refuses to read any string as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";

pub(super) fn routes() -> Router {
    DRAWING.iter().chain(APPLICATION).fold(Router::new(), |routes, &(name, text)| {
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/html; charset=utf-8",
        };
        let path = format!("/{}", name.trim_end_matches("index.html"));
        routes.route(&path, get(move || async move { ([(CONTENT_TYPE, kind)], text) }))
    })
}

pub(super) async fn harden(mut response: Response) -> Response {
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

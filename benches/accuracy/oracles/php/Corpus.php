<?php

// Everything that the corpus declares and uses.

namespace Oracle;

use PhpParser\Node;
use PhpParser\Node\Name;
use PhpParser\Node\Stmt;

final class Corpus
{
    /** @var list<Stmt\ClassLike> */
    public static array $classes = [];
    /** @var array<string, array<string, list<Node>>> by kind and full name */
    public static array $names = [];
    /** @var array<string, string> */
    public static array $aliases = [];
    /** @var array<string, true> */
    public static array $namespaces = [];
    /** @var list<Node> */
    public static array $members = [];
    /** @var array<string, list<array{string, string, Node}>> by "file:line" */
    public static array $memberAt = [];
    /** @var array<string, list<Node>> by file */
    public static array $uses = [];

    /** Declarations of a fully qualified name; $kind is class, function or const. */
    public static function named(string $kind, string $name): array
    {
        $name = $kind === 'const' ? $name : strtolower($name);
        return self::$names[$kind][$name]
            ?? ($kind === 'class' ? self::$names[$kind][self::$aliases[$name] ?? ''] ?? [] : []);
    }

    /** The same for a name in the source, with PHP's fallback from the namespace to the global scope. */
    public static function resolve(string $kind, Name $name): array
    {
        $inNamespace = $name->getAttribute('namespacedName');
        return ($inNamespace ? self::named($kind, "$inNamespace") : []) ?: self::named($kind, full($name));
    }
}

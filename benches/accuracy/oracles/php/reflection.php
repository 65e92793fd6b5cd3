<?php

// What PHP's own rules and the written types say of a name or a member.

namespace Oracle;

use PhpParser\Node;
use PhpParser\Node\Expr;
use PhpParser\Node\Name;
use PhpParser\Node\Stmt;
use ReflectionClass;

const EXTERNAL = "external\t-\t0";

function full(Name $name): string
{
    return (string) ($name->getAttribute('resolvedName') ?? $name);
}
function builtin(string $class): bool
{
    return (class_exists($class, false) || interface_exists($class, false))
        && (new ReflectionClass($class))->isInternal();
}
function row(Node $declaration): string
{
    return $declaration->getAttribute('row');
}

function memberKind(Node $n): ?string
{
    $kind = match ($n::class) {
        Expr\MethodCall::class, Expr\NullsafeMethodCall::class, Expr\StaticCall::class => 'method',
        Expr\PropertyFetch::class, Expr\NullsafePropertyFetch::class, Expr\StaticPropertyFetch::class => 'property',
        Expr\ClassConstFetch::class => 'constant',
        default => null,
    };
    $isNamed = $kind && $n->name instanceof Node\Identifier;
    return $isNamed && ($kind !== 'constant' || $n->name->toLowerString() !== 'class') ? $kind : null;
}

/** [relation => names] of what a class inherits from. */
function bases(Stmt\ClassLike $c): array
{
    $extends = $c->extends ?? [];
    return ['extends' => is_array($extends) ? $extends : [$extends], 'implements' => $c->implements ?? [],
        'use' => array_merge(...array_map(fn ($u) => $u->traits, $c->getTraitUses()))];
}

/** Has PHP link a copy of the class whose members are empty and carry their index as a docblock. */
function skeleton(Stmt\ClassLike $c): ReflectionClass
{
    if (isset($c->skeleton)) {
        return $c->skeleton;
    }
    $link = fn (array $names) => implode(',', array_unique(array_filter(array_map(
        fn ($name) => ($base = Corpus::resolve('class', $name)[0] ?? null) ? skeleton($base)->name : null,
        $names
    ))));
    $head = match (true) {
        $c instanceof Stmt\Interface_ => 'interface', $c instanceof Stmt\Trait_ => 'trait', default => 'abstract class'
    } . " S$c->id";
    $body = $rules = '';
    foreach ($c->getTraitUses() as $use) {
        foreach ($use->adaptations as $a) {
            $from = $a->trait ? $link([$a->trait]) . '::' : '';
            $traits = explode(',', $link($a->trait ? [$a->trait] : bases($c)['use']));
            $known = array_filter($traits, fn ($t) => $t && method_exists($t, "m_$a->method"));
            if ($known && ($a->newName ?? null)) {
                $rules .= "{$from}m_$a->method as m_$a->newName;";
            } elseif ($known && ($others = $link($a->insteadof ?? []))) {
                $rules .= "{$from}m_$a->method insteadof $others;";
            }
        }
    }
    foreach (array_filter(array_map($link, bases($c))) as $relation => $names) {
        if ($relation === 'use') {
            $body .= "use $names { $rules }";
        } else {
            $head .= " $relation $names";
        }
    }
    foreach ($c->members as $id => [$kind, $name]) {
        $body .= "/** $id */ " . match (true) {
            $kind === 'property' => "public \$m_$name;",
            $kind === 'constant' => "const m_$name = 0;",
            $c instanceof Stmt\Interface_ => "function m_$name();",
            default => Corpus::$members[$id]->isAbstract() ? "abstract function m_$name();" : "function m_$name() {}",
        };
    }
    eval("$head { $body }");
    return $c->skeleton = new ReflectionClass("S$c->id");
}

/** Ancestors that are not in the corpus, as [name, relation]. */
function foreignBases(Stmt\ClassLike $c): array
{
    $found = $c instanceof Stmt\Enum_ ? [['BackedEnum', 'implements']] : [];
    foreach (bases($c) as $relation => $names) {
        foreach ($names as $name) {
            $base = Corpus::resolve('class', $name)[0] ?? null;
            array_push($found, ...($base ? foreignBases($base) : [[full($name), $relation]]));
        }
    }
    return $found;
}

/** The member's declaration, EXTERNAL or null. $class is a corpus class or the name of a foreign one. */
function lookup(Stmt\ClassLike|string $class, string $kind, string $name): Node|string|null
{
    if (is_string($class)) {
        return !builtin($class) || (new ReflectionClass($class))->{"has$kind"}($name) ? EXTERNAL : null;
    }
    $r = skeleton($class);
    if ($r->{"has$kind"}("m_$name")) {
        $member = $kind === 'constant' ? $r->getReflectionConstant("m_$name") : $r->{"get$kind"}("m_$name");
        return Corpus::$members[(int) substr($member->getDocComment(), 3)];
    }
    if ($class instanceof Stmt\Enum_ && $kind === 'property') {
        return EXTERNAL;
    }
    $magic = $r->hasMethod($kind === 'method' ? 'm___call' : 'm___get');
    foreach (foreignBases($class) as [$base, $relation]) {
        if ((builtin($base) || !$magic && $relation !== 'implements') && lookup($base, $kind, $name)) {
            return EXTERNAL;
        }
    }
    return null;
}

/** Classes for the written types of a declaration: the docblock's if it names any, else the native ones. */
function written(Node $declaration, mixed $static): array
{
    foreach ($declaration->getAttribute('types') as $types) {
        $classes = [];
        foreach (array_filter($types) as $t) {
            if ($t === 'static' || $t instanceof Node) {
                $classes[] = $t === 'static' ? $static : $t;
            } elseif ($t !== 'parent') {
                $name = ltrim($t, '?');
                $foreign = $t[0] !== '?' || builtin($name) ? [$name] : [];
                array_push($classes, ...(Corpus::named('class', $name) ?: $foreign));
            }
        }
        if ($classes = array_filter($classes)) {
            return $classes;
        }
    }
    return [];
}

/** The classes an expression is declared to have; empty when that would take real inference. */
function typeOf(Node $e, int $depth = 0): array
{
    $class = $e->getAttribute('class');
    if ($depth > 40) {
        return [];
    }
    if ($e instanceof Stmt\Class_) {
        return [$e];
    }
    if ($e instanceof Expr\New_) {
        return $e->class instanceof Expr ? [] : typeOf($e->class);
    }
    if ($e instanceof Expr\Clone_) {
        return typeOf($e->expr, $depth + 1);
    }
    if ($e instanceof Name && $e->toLowerString() === 'parent') {
        return isset($class->extends) ? typeOf($class->extends) : [];
    }
    if ($e instanceof Name) {
        return $e->isSpecialClassName() ? array_filter([$class]) : (Corpus::resolve('class', $e) ?: [full($e)]);
    }
    if ($e instanceof Expr\CallLike && $e->isFirstClassCallable()) {
        return [];
    }
    if ($e instanceof Expr\FuncCall && $e->name instanceof Name) {
        return array_merge(...array_map(fn ($f) => written($f, null), Corpus::resolve('function', $e->name)));
    }
    if (memberKind($e)) {
        $relative = ($e->class ?? null) instanceof Name && $e->class->isSpecialClassName();
        $types = fn ($m) => $m[0] instanceof Node ? written($m[0], $relative ? $class : $m[1]) : [];
        return array_merge(...array_map($types, members($e, $depth + 1)));
    }
    if (!$e instanceof Expr\Variable || !is_string($e->name) || !($function = $e->getAttribute('function'))) {
        return [];
    }
    if ($e->name === 'this') {
        return array_filter([$class]);
    }
    $sources = [];
    foreach ($function->variables[$e->name] as $v) {
        $p = $v->getAttribute('parent');
        if ($p instanceof Node\Param || $p instanceof Stmt\Catch_ || $p instanceof Expr\Assign && $p->var === $v) {
            $sources[] = $p;
        } elseif (
            !(memberKind($p) || $p instanceof Node\Arg || $p instanceof Stmt\Return_ || $p instanceof Expr\Assign
            || $p instanceof Expr\BinaryOp || $p instanceof Expr\BooleanNot || $p instanceof Expr\Clone_)
        ) {
            return []; // may narrow or rebind it
        }
    }
    $p = $sources[0] ?? null;
    if (count($sources) !== 1 || $p->getAttribute('parent')->getDocComment() && $p instanceof Expr\Assign) {
        return [];
    }
    return match (true) {
        $p instanceof Node\Param => written($p, $class),
        $p instanceof Stmt\Catch_ => array_merge(...array_map(typeOf(...), $p->types)),
        default => typeOf($p->expr, $depth + 1),
    };
}

/** [declaration or EXTERNAL, receiver class] for each class the receiver is declared to have. */
function members(Expr $e, int $depth = 0): array
{
    $found = $classes = [];
    foreach (typeOf($e->var ?? $e->class, $depth) as $class) {
        $classes[is_string($class) ? $class : $class->id] = $class;
    }
    foreach ($classes as $class) {
        $member = lookup($class, memberKind($e), $e->name->name);
        $isGuess = $member === EXTERNAL && isset($e->var) && inSubclass($class, memberKind($e), $e->name->name);
        if ($member && !$isGuess) {
            $found[] = [$member, $class];
        }
        foreach (!$member && $class instanceof Stmt\Trait_ ? hosts($class) : [] as $host) {
            if (($member = lookup($host, memberKind($e), $e->name->name)) instanceof Node) {
                $found[] = [$member, $host];
            }
        }
    }
    return $found;
}

/** The classes that use a trait, directly or through other traits. */
function hosts(Stmt\Trait_ $trait): array
{
    $isUser = fn ($c) => in_array(skeleton($trait)->name, skeleton($c)->getTraitNames());
    $classes = fn ($c) => $c instanceof Stmt\Trait_ ? hosts($c) : [$c];
    return $trait->hosts ??= array_merge(...array_map($classes, array_filter(Corpus::$classes, $isUser)));
}

/** True when a corpus subclass declares the member, so that "it comes from a dependency" would be a guess. */
function inSubclass(Stmt\ClassLike|string $class, string $kind, string $name): bool
{
    if (is_string($class) && builtin($class)) {
        return false;
    }
    foreach (Corpus::$classes as $c) {
        if (!skeleton($c)->{"has$kind"}("m_$name")) {
            continue;
        }
        $descends = is_string($class)
            ? in_array($class, array_column(foreignBases($c), 0))
            : skeleton($c)->isSubclassOf(skeleton($class));
        if ($descends) {
            return true;
        }
    }
    return false;
}

/** [role, rows] for a class, function or constant name. */
function nameUse(Name $n): array
{
    $p = $n->getAttribute('parent');
    if ($p instanceof Stmt\Namespace_ || $p instanceof Stmt\GroupUse) {
        return ['', []];
    }
    if ($p instanceof Stmt\UseUse) {
        $use = $p->getAttribute('parent');
        $name = isset($use->prefix) ? "$use->prefix\\$n" : "$n";
        $found = Corpus::named([1 => 'class', 'function', 'const'][$p->type | $use->type], $name);
        return ['import', array_map(row(...), $found) ?: (isset(Corpus::$namespaces[$name]) ? [] : [EXTERNAL])];
    }
    if ($p instanceof Expr\ConstFetch && in_array($n->toLowerString(), ['true', 'false', 'null'])) {
        return ['', []];
    }
    [$kind, $role] = match (true) {
        $p instanceof Expr\FuncCall => ['function', 'call'],
        $p instanceof Expr\ConstFetch => ['const', 'value'],
        $p instanceof Expr\New_, $p instanceof Node\Attribute => ['class', 'new'],
        $p instanceof Stmt\ClassLike, $p instanceof Stmt\TraitUse,
        $p instanceof Stmt\TraitUseAdaptation => ['class', 'extends'],
        $p instanceof Expr && !$p instanceof Expr\Instanceof_ && !$p instanceof Node\FunctionLike => ['class', 'value'],
        default => ['class', 'type'],
    };
    $found = Corpus::resolve($kind, $n);
    foreach ($role === 'new' ? $found : [] as $class) {
        if (($constructor = lookup($class, 'method', '__construct')) instanceof Node) {
            $found[] = $constructor;
        }
    }
    return [$role, array_map(row(...), $found) ?: [EXTERNAL]];
}

<?php

// One pass over each file.

namespace Oracle;

use PhpParser\Node;
use PhpParser\Node\Expr;
use PhpParser\Node\Name;
use PhpParser\Node\Stmt;
use PhpParser\NodeFinder;
use PhpParser\NodeVisitor;
use PhpParser\NodeVisitorAbstract;

/** Records declarations and uses, and gives each node its class, its function and its written types. */
final class Collector extends NodeVisitorAbstract
{
    private array $stack = [];

    public function __construct(private string $file, private NodeVisitor\NameResolver $resolver)
    {
    }

    private function enclosing(string $type): ?Node
    {
        foreach (array_reverse($this->stack) as $n) {
            if ($n instanceof $type) {
                return $n;
            }
        }
        return null;
    }

    private function declare(Node $n, Node $token, bool $local): void
    {
        $n->setAttribute('row', ($local ? 'local' : 'repo') . "\t$this->file\t{$token->getStartLine()}");
    }

    private function member(Node $n, string $kind, Node $token, array $types): void
    {
        $class = $this->enclosing(Stmt\ClassLike::class);
        $this->declare($n, $token, str_starts_with(row($class), 'local'));
        $n->setAttribute('types', $types);
        Corpus::$members[] = $n;
        Corpus::$memberAt["$this->file:{$token->getStartLine()}"][] = [$kind, $token->name, $n];
        $class->members[array_key_last(Corpus::$members)] = [$kind, $token->name];
    }

    /** [docblock classes, native classes]; a leading '?' marks a name that may be a template parameter. */
    private function types(?Node $native, ?Node $documented, string $tag, string $variable = ''): array
    {
        $doc = preg_replace('/<(?:[^<>]|(?R))*>/', '', $documented?->getDocComment()?->getText() ?? '');
        $context = $this->resolver->getNameContext();
        $types = [];
        $pattern = "/@$tag +([^\\s*]+)" . ($variable ? " +\\$$variable\\b/" : '/');
        if (preg_match($pattern, $doc, $m) && !preg_match('/\b(mixed|object)\b/', $m[1])) {
            foreach (preg_split('/[|&]/', ltrim($m[1], '?')) as $t) {
                if (in_array($t, ['$this', 'static', 'self'])) {
                    $types[] = ltrim($t, '$') === 'self' ? 'self' : 'static';
                } elseif (preg_match('/^\\\\\w[\w\\\\]*$/', $t)) {
                    $types[] = substr($t, 1);
                } elseif (preg_match('/^[A-Z]\w*(\\\\\w+)*$|^[a-z]+_\w+$/', $t)) {
                    $name = (string) $context->getResolvedClassName(new Name($t));
                    $types[] = $name === ltrim($context->getNamespace() . "\\$t", '\\') ? "?$name" : $name;
                }
            }
        }
        $written = array_map(full(...), (new NodeFinder())->findInstanceOf($native ?? [], Name::class));
        $self = $this->enclosing(Stmt\ClassLike::class);
        $own = fn ($t) => $t === 'self' ? ($self instanceof Stmt\Trait_ ? 'static' : $self) : $t;
        return [array_map($own, $types), array_map($own, $written)];
    }

    public function enterNode(Node $n): void
    {
        $parent = end($this->stack) ?: null;
        $function = $this->enclosing(Node\FunctionLike::class);
        $n->setAttribute('class', $this->enclosing(Stmt\ClassLike::class));
        $n->setAttribute('function', $function);
        $n->setAttribute('parent', $parent);
        if ($n instanceof Stmt\Namespace_) {
            for ($name = $n->name; $name; $name = count($name->parts) > 1 ? $name->slice(0, -1) : null) {
                Corpus::$namespaces["$name"] = true;
            }
        } elseif ($n instanceof Stmt\ClassLike) {
            $this->declare($n, $n->name ?? $n, $function || !$n->name);
            $n->members = [];
            $n->id = array_push(Corpus::$classes, $n) - 1;
            if ($n->name) {
                Corpus::$names['class'][$n->namespacedName->toLowerString()][] = $n;
            }
        } elseif ($n instanceof Stmt\Function_) {
            $this->declare($n, $n->name, (bool) $function);
            Corpus::$names['function'][$n->namespacedName->toLowerString()][] = $n;
        } elseif ($n instanceof Node\Const_ && $parent instanceof Stmt\Const_) {
            $this->declare($n, $n->name, false);
            Corpus::$names['const']["$n->namespacedName"][] = $n;
        } elseif ($n instanceof Expr\Variable && is_string($n->name) && $function) {
            $function->variables[$n->name][] = $n;
        }
        $this->stack[] = $n;
    }

    public function leaveNode(Node $n): void
    {
        array_pop($this->stack);
        $parent = $n->getAttribute('parent');
        if ($n instanceof Stmt\Function_) {
            $n->setAttribute('types', $this->types($n->returnType, $n, 'return'));
        } elseif ($n instanceof Stmt\ClassMethod) {
            $this->member($n, 'method', $n->name, $this->types($n->returnType, $n, 'return'));
        } elseif ($n instanceof Stmt\PropertyProperty) {
            $this->member($n, 'property', $n->name, $this->types($parent->type, $parent, 'var'));
        } elseif ($n instanceof Stmt\EnumCase) {
            $this->member($n, 'constant', $n->name, [[], [$parent]]);
        } elseif ($n instanceof Node\Const_ && $parent instanceof Stmt\ClassConst) {
            $this->member($n, 'constant', $n->name, [[], []]);
        } elseif ($n instanceof Node\Param) {
            $types = $n->variadic ? [[], []] : $this->types($n->type, $parent, 'param', $n->var->name);
            $n->setAttribute('types', $types);
            if ($n->flags) {
                $this->member($n, 'property', $n->var, $n->getAttribute('types'));
            }
        } elseif ($n instanceof Expr\FuncCall && $n->name instanceof Name && count($n->args) > 1) {
            $text = fn ($a) => $a instanceof Node\Scalar\String_ ? ltrim($a->value, '\\')
                : ($a instanceof Expr\ClassConstFetch && $a->class instanceof Name ? full($a->class) : '');
            [$first, $second] = [$text($n->args[0]->value), $text($n->args[1]->value)];
            if ("$n->name" === 'class_alias' && $first && $second) {
                Corpus::$aliases[strtolower($second)] = strtolower($first);
            }
            if ("$n->name" === 'define' && $first) {
                $this->declare($n, $n->args[0], (bool) $n->getAttribute('function'));
                Corpus::$names['const'][$first][] = $n;
            }
        }
        if ($n instanceof Name && !$n->isSpecialClassName() || memberKind($n)) {
            Corpus::$uses[$this->file][] = $n;
        }
    }
}

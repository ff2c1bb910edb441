<#-- Refs, AT clauses, and the statements about branches, tags and history. -->

Argument RefName() :
{
    final String name;
}
{
    <HOOK> { return new Argument.Parameter(nDynamicParams++); }
|
    (
        name = SimpleStringLiteral()
    |   LOOKAHEAD(<QUOTED_IDENTIFIER> | <BACK_QUOTED_IDENTIFIER>) name = Identifier()
    |   <IDENTIFIER> { name = token.image; }
    |   LOOKAHEAD({ Lexer.startsRefName(getToken(1)) }) { name = getNextToken().image; }
    )
    { return new Argument.Text(name + restOfRefName()); }
}

<#-- A bare name such as load/day-1~2 is several tokens with no space between them. -->
JAVACODE String restOfRefName() {
    final StringBuilder rest = new StringBuilder();
    while (Lexer.continuesRefName(token, getToken(1))) {
        rest.append(getNextToken().image);
    }
    return rest.toString();
}

At.Kind RefKind() : {}
{
    <BRANCH> { return At.Kind.BRANCH; }
|   <TAG> { return At.Kind.TAG; }
|   <COMMIT> { return At.Kind.COMMIT; }
|   ( <REF> | <REFERENCE> ) { return At.Kind.REF; }
}

At.Ref Ref() :
{
    final At.Kind kind;
    final Argument name;
    Argument asOf = null;
}
{
    kind = RefKind() name = RefName()
    [ LOOKAHEAD(2) <AS> <OF> [ <TIMESTAMP> ] asOf = TextArgument() ]
    { return new At.Ref(kind, name, asOf); }
}

At Version() :
{
    final At ref;
    final Argument argument;
}
{
    ref = Ref() { return ref; }
|   <SNAPSHOT> argument = RefName() { return new At.Snapshot(argument); }
|   <TIMESTAMP> argument = TextArgument() { return new At.Timestamp(argument); }
}

At At() : { final At at; }
{
    <AT> at = Version() { return at; }
}

<#-- The version, if any, of an item in FROM. -->
SqlNode Versioned(SqlNode table) : { final At at; final SqlNode time; }
{
    LOOKAHEAD(1) at = At() { return versioned(table, at); }
|
    LOOKAHEAD([ <FOR> ] ( <VERSION> | <SYSTEM_VERSION> ) <AS> <OF>)
    [ <FOR> ] ( <VERSION> | <SYSTEM_VERSION> ) <AS> <OF> at = SnapshotOrRef() { return versioned(table, at); }
|
    LOOKAHEAD([ <FOR> ] ( <TIMESTAMP> | <SYSTEM_TIME> ) <AS> <OF>)
    [ <FOR> ] ( <TIMESTAMP> | <SYSTEM_TIME> ) <AS> <OF> time = Sum(ExprContext.ACCEPT_SUB_QUERY)
    { return AtOperator.asOf(table, time); }
|
    { return table; }
}

JAVACODE SqlNode versioned(SqlNode table, At at) {
    if (table.getKind() == SqlKind.LATERAL) {
        return addLateral(AtOperator.wrap(((SqlCall) table).operand(0), at), true);
    }
    return AtOperator.wrap(table, at);
}

<#-- As in Spark and Trino, a number is a snapshot's id and a text is a name. -->
At SnapshotOrRef() : { final Argument name; }
{
    <UNSIGNED_INTEGER_LITERAL> { return new At.Snapshot(new Argument.Text(token.image)); }
|   name = TextArgument() { return new At.Ref(At.Kind.REF, name, null); }
}

Argument ExpectedHead() : { final Argument hash; }
{
    <AT> <COMMIT> hash = RefName() { return hash; } | { return null; }
}

void InCatalog() : {}
{
    [ <IN> catalog = Identifier() ]
}

At.Kind BranchOrTag() : {}
{
    <BRANCH> { return At.Kind.BRANCH; } | <TAG> { return At.Kind.TAG; }
}

Syntax CreateRef() :
{
    final At.Kind kind;
    final boolean ifNotExists;
    final Argument name;
    final Argument from;
    At.Ref start = null;
    final java.time.Duration lifetime;
}
{
    kind = BranchOrTag() ifNotExists = IfNotExists() name = RefName()
    [
        <AT> start = Ref()
    |   <FROM>
        (
            LOOKAHEAD(RefKind(), { Lexer.isSeparateRefName(getToken(1), getToken(2)) }) start = Ref()
        |   from = RefName() { start = new At.Ref(At.Kind.REF, from, null); }
        )
    ]
    lifetime = Lifetime(kind) InCatalog()
    { return new Versioning.CreateRef(kind, ifNotExists, name, start, lifetime); }
}

Syntax DropRef() :
{
    final At.Kind kind;
    final boolean ifExists;
    final Argument name;
    Argument head = null;
}
{
    kind = BranchOrTag() ifExists = IfExists() name = RefName()
    ( <FORCE> | head = ExpectedHead() ) InCatalog()
    { return new Versioning.DropRef(kind, ifExists, name, head); }
}

Syntax AlterRef() :
{
    final At.Kind kind;
    final Argument name;
    final At.Ref target;
    final Syntax protection;
}
{
    kind = BranchOrTag() name = RefName()
    (
        <ASSIGN> target = Ref() InCatalog() { return new Versioning.AssignRef(kind, name, target); }
    |   protection = Protection(kind, name) InCatalog() { return protection; }
    )
}

Syntax Use() : { final At.Ref ref; final List<String> schema; }
{
    <USE>
    (
        LOOKAHEAD(1) ref = Ref() InCatalog() { return new Versioning.Use(ref); }
    |   [ LOOKAHEAD(( <SCHEMA> | <DATABASE> | <NAMESPACE> ) Identifier()) ( <SCHEMA> | <DATABASE> | <NAMESPACE> ) ] schema = Path() { return new Syntax.UseSchema(schema); }
    )
}

Syntax ShowVersions() :
{
    final Argument from;
    final Argument to;
    boolean sinceBase = false;
    TableName table = null;
    At at = null;
}
{
    <BRANCHES> InCatalog() { return new Show.Refs(At.Kind.BRANCH); }
|   <REMOTES> { return new Sharing.ShowRemotes(); }
|   <TAGS> InCatalog() { return new Show.Refs(At.Kind.TAG); }
|   ( <LOG> | <LOGS> ) ( <FOR> <TABLE> table = Table() | [ at = At() ] ) InCatalog() { return new Show.Log(at, table); }
|   <DIFF> from = RefName() <TO> to = RefName() [ <SINCE> <BASE> { sinceBase = true; } ] InCatalog()
    { return new Show.Diff(from, to, sinceBase); }
}

Syntax MergeBranch() :
{
    boolean dryRun = false;
    final Argument source;
    final Argument sourceHead;
    Argument target = null;
    Argument targetHead = null;
    final Versioning.Options options;
}
{
    <BRANCH> [ LOOKAHEAD(2) <DRY> <RUN> { dryRun = true; } ]
    source = RefName() sourceHead = ExpectedHead()
    [ <INTO> target = RefName() targetHead = ExpectedHead() ]
    InCatalog() options = MergeOptions(dryRun)
    { return new Versioning.Merge(source, sourceHead, target, targetHead, options); }
}

Syntax Replay() :
{
    boolean revert = false;
    boolean dryRun = false;
    final At.Ref commit;
    Argument target = null;
    final Versioning.Options options;
}
{
    ( <CHERRY> [ <MINUS> ] <PICK> | <REVERT> { revert = true; } )
    [ <DRY> <RUN> { dryRun = true; } ] commit = Ref()
    [ <INTO> target = RefName() ] InCatalog() options = MergeOptions(dryRun)
    { return new Versioning.Replay(revert, commit, target, options); }
}

Versioning.Options MergeOptions(boolean dryRun) :
{
    Versioning.Policy policy = Versioning.Policy.CANCEL;
    Versioning.Policy exception;
    final Map<List<String>, Versioning.Policy> exceptions =
        new LinkedHashMap<List<String>, Versioning.Policy>();
    List<String> table;
    boolean skipChecks = false;
    final List<String> skipped = new ArrayList<String>();
    String check;
    boolean squash = false;
    Argument message = null;
}
{
    [ LOOKAHEAD(1) <SQUASH> { squash = true; } ]
    [
        <ON> <CONFLICT> policy = Policy()
        (
            <EXCEPT> exception = Policy() table = Path() { exceptions.put(table, exception); }
            ( <COMMA> table = Path() { exceptions.put(table, exception); } )*
        )*
    ]
    (
        <SKIP_> <CHECKS>
        (
            <LPAREN> check = Identifier() { skipped.add(check); }
            ( <COMMA> check = Identifier() { skipped.add(check); } )* <RPAREN>
        |   { skipChecks = true; }
        )
    |   <MESSAGE> message = TextArgument()
    |   <SQUASH> { squash = true; }
    |   <DRY> <RUN> { dryRun = true; }
    )*
    { return new Versioning.Options(policy, exceptions, skipChecks, skipped, squash, dryRun, message); }
}

Versioning.Policy Policy() : {}
{
    <CANCEL> { return Versioning.Policy.CANCEL; }
|   <OVERWRITE> { return Versioning.Policy.OVERWRITE; }
|   <DISCARD> { return Versioning.Policy.DISCARD; }
|   <KEEP>
    (
        <SOURCE> { return Versioning.Policy.KEEP_SOURCE; }
    |   <TARGET> { return Versioning.Policy.KEEP_TARGET; }
    )
}

Syntax RollbackTable() :
{
    final TableName table;
    final At to;
}
{
    <ROLLBACK> <TABLE> table = Table() <TO> to = Version()
    { return new Versioning.RollbackTable(table, to); }
}

Syntax RunChecks() : { At at = null; }
{
    <RUN> <CHECKS> [ at = At() ] InCatalog() { return new Versioning.RunChecks(at); }
}

Syntax Vacuum() :
{
    java.time.Duration retain = java.time.Duration.ofDays(7);
    boolean dryRun = false;
}
{
    <VACUUM> <CATALOG>
    [
        LOOKAHEAD(Identifier(), { getToken(1).kind != RETAIN && getToken(1).kind != DRY })
        catalog = Identifier()
    ]
    [ <RETAIN> retain = Period() ]
    [ <DRY> <RUN> { dryRun = true; } ]
    { return new Syntax.Vacuum(retain, dryRun); }
}

Syntax FlushCatalog() : { At at = null; }
{
    <FLUSH> <CATALOG> [ at = At() ] InCatalog() { return new Syntax.FlushCatalog(at); }
}

Syntax CheckCatalog() : { At at = null; }
{
    <CHECK> <CATALOG> [ at = At() ] InCatalog() { return new Syntax.CheckCatalog(at); }
}

<#-- Scripts, the choice between statements, and the parts that many statements share. -->

List<Parsed> Script() :
{
    final List<Parsed> statements = new ArrayList<Parsed>();
    Syntax syntax;
}
{
    ( <SEMICOLON> )*
    (
        LOOKAHEAD({ getToken(1).kind != EOF })
        { nDynamicParams = 0; catalog = null; }
        syntax = Statement()
        { statements.add(new Parsed(syntax, nDynamicParams, catalog)); }
        ( ( <SEMICOLON> )+ | <EOF> )
    )*
    { return statements; }
}

<#-- Only queries use Calcite's productions. Its other statements are unreachable. -->
<@override "SqlStmt"/>
SqlNode SqlStmt() : { final ParsedQuery query; }
{
    query = WholeQuery() { return query.node(); }
}

Syntax Statement() :
{
    final Syntax syntax;
    final ParsedQuery query;
    final TableName table;
}
{
    (
        <CREATE> ( syntax = CreateDatabase() | syntax = CreateRemote() | syntax = Create() )
    |   <DROP> ( syntax = DropDatabase() | syntax = DropRemote() | syntax = Drop() )
    |   <ALTER> syntax = Alter()
    |   <TRUNCATE> syntax = Truncate()
    |   syntax = Insert()
    |   syntax = Update()
    |   syntax = Delete()
    |   <MERGE> ( syntax = MergeBranch() | syntax = MergeInto() )
    |   syntax = Use()
    |   syntax = Replay()
    |   syntax = Transfer()
    |   <SHOW> syntax = Show()
    |   syntax = RunChecks()
    |   LOOKAHEAD(<ROLLBACK> <TABLE>) syntax = RollbackTable()
    |   syntax = TransactionControl()
    |   <SET> syntax = SetStatement()
    |   <RESET> syntax = Reset()
    |   <LOCK> syntax = LockTable()
    |   ( <DESCRIBE> | <DESC> ) syntax = Describe()
    |   syntax = Summarize()
    |   syntax = Explain()
    |   <OPTIMIZE> <TABLE> table = Table() { syntax = new Syntax.Optimize(table); }
    |   syntax = Register()
    |   syntax = Vacuum()
    |   syntax = Erase()
    |   syntax = CheckCatalog()
    |   syntax = FlushCatalog()
    |   <SHUTDOWN> { syntax = new Syntax.Shutdown(); }
    |   syntax = Copy()
    |   syntax = Sync()
    |   LOOKAHEAD(<REFRESH> <MATERIALIZED>) syntax = RefreshView()
    |   syntax = RefreshPipe()
    |   syntax = Housekeeping()
    |   syntax = Preparation()
    |   LOOKAHEAD(<WITH>, { ahead().writesWithin() }) syntax = WithWrites()
    |   LOOKAHEAD(<SELECT> | <WITH>, { ahead().beforeInto() != null }) syntax = SelectInto()
    |   syntax = UnsupportedStatement()
    |   LOOKAHEAD(QueryStart()) query = WholeQuery() { syntax = new Syntax.Query(query); }
    )
    { return syntax; }
}

void QueryStart() : {}
{
    <SELECT> | <WITH> | <VALUES> | <TABLE> | <LPAREN> | ShortQueryStart()
}

Syntax Describe() : { final ParsedQuery query; final SqlNode file; final TableName table; }
{
    file = ExtendedTableRef() { return new Show.DescribeQuery(new ParsedQuery(TableOperator.selectAll(file, null))); }
|   LOOKAHEAD(<QUERY> QueryStart()) <QUERY> query = WholeQuery() { return new Show.DescribeQuery(query); }
|   LOOKAHEAD(QueryStart(), { getToken(1).kind != TABLE }) query = WholeQuery() { return new Show.DescribeQuery(query); }
|   [ <TABLE> ] table = Table() { return new Show.Describe(table); }
}

Syntax Summarize() : { final SqlNode summary; }
{
    summary = Summary() { return new Syntax.Query(new ParsedQuery(TableOperator.selectAll(summary, null))); }
}

<#-- Spark's words for a schema. -->
Syntax CreateDatabase() : { final boolean ifNotExists; final TableName name; }
{
    ( <DATABASE> | <NAMESPACE> ) ifNotExists = IfNotExists() name = Table()
    { return new Ddl.CreateSchema(name, ifNotExists); }
}

Syntax DropDatabase() : { final boolean ifExists; final List<TableName> names; final boolean cascade; }
{
    ( <DATABASE> | <NAMESPACE> ) ifExists = IfExists() names = Tables() cascade = Cascade()
    { return new Ddl.Drop(Ddl.Kind.SCHEMA, names, ifExists, cascade); }
}

<#-- JavaCC heeds a look-ahead only in a choice, hence the second one, which never matches. -->
ParsedQuery WholeQuery() : { final SqlNode query; }
{
    LOOKAHEAD(QueryStart()) query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return new ParsedQuery(query); }
|   LOOKAHEAD(QueryStart(), { false }) <SELECT> { return null; }
}

<@edit name="no DML after WITH" times=2 from=r"withList = WithList\(\)">$0 { refuseWriteAfterWith(); }</@edit>

JAVACODE void refuseWriteAfterWith() {
    final int next = getToken(1).kind;
    if (next == INSERT || next == UPDATE || next == DELETE || next == MERGE) {
        throw SqlState.NOT_SUPPORTED.error(
            "WITH before %s is supported only at the start of a statement.",
            getToken(1).image.toUpperCase(Locale.ROOT));
    }
}

Syntax UnsupportedStatement() : { final String name; }
{
    (
        <CALL> { name = token.image.toUpperCase(Locale.ROOT); }
    )
    { return unsupported(name); }
}

JAVACODE Syntax unsupported(String name) {
    throw SqlState.NOT_SUPPORTED.error("%s is not supported.", name);
}

Syntax Register() :
{
    final boolean ifNotExists;
    final TableName table;
    Argument file = null;
    List<String> source = List.of();
}
{
    <REGISTER> <TABLE> ifNotExists = IfNotExists() table = Table() <FROM>
    ( file = TextArgument() | source = Path() )
    { return new Syntax.Register(table, ifNotExists, file, source); }
}

Syntax Explain() :
{
    boolean analyze = false;
    final Syntax statement;
}
{
    <EXPLAIN> [ <ANALYZE> { analyze = true; } | <PLAN> <FOR> ] statement = Statement()
    { return new Syntax.Explain(analyze, statement); }
}

Syntax Show() :
{
    final Syntax syntax;
    final Show.Listed listed;
    final TableName table;
    List<String> parent = Collections.emptyList();
    At at = null;
}
{
    syntax = ShowVersions() { return syntax; }
|
    <CREATE> ( <TABLE> | <VIEW> ) table = Table() { return new Show.Create(table); }
|
    <COLUMNS> ( <FROM> | <IN> ) table = Table() { return new Show.Describe(table); }
|
    syntax = ShowPipes() { return syntax; }
|
    (
        <TABLES> { listed = Show.Listed.TABLES; }
    |   <VIEWS> { listed = Show.Listed.VIEWS; }
    |   ( <SCHEMAS> | <DATABASES> | <NAMESPACES> ) { listed = Show.Listed.SCHEMAS; }
    |   <CHECKS> { listed = Show.Listed.CHECKS; }
    )
    [ at = At() ] [ ( <IN> | <FROM> ) parent = Path() [ LOOKAHEAD(<AT>, { at == null }) at = At() ] ]
    { return new Show.Objects(listed, parent, at); }
|
    ( <FUNCTIONS> | <CATALOGS> | <GRANTS> ) { return unsupported("SHOW " + token.image.toUpperCase(Locale.ROOT)); }
|
    LOOKAHEAD(1) syntax = ShowSetting() { return syntax; }
}

List<String> Path() : { final SqlIdentifier name; }
{
    name = CompoundTableIdentifier() { return name.names; }
}

TableName Table() :
{
    final List<String> parts;
    At at = null;
}
{
    parts = Path() [ LOOKAHEAD(1) at = At() ] { return new TableName(parts, at); }
}

List<TableName> Tables() :
{
    final List<TableName> tables = new ArrayList<TableName>();
    TableName table;
}
{
    table = Table() { tables.add(table); } ( <COMMA> table = Table() { tables.add(table); } )*
    { return tables; }
}

List<String> ColumnNames() :
{
    final List<String> names = new ArrayList<String>();
    String name;
}
{
    <LPAREN> name = Identifier() { names.add(name); }
    ( <COMMA> name = Identifier() { names.add(name); } )* <RPAREN>
    { return names; }
}

Argument TextArgument() :
{
    final String text;
}
{
    text = SimpleStringLiteral() { return new Argument.Text(text); }
|   <HOOK> { return new Argument.Parameter(nDynamicParams++); }
}

boolean IfExists() : {}
{
    LOOKAHEAD(2) <IF> <EXISTS> { return true; } | { return false; }
}

boolean IfNotExists() : {}
{
    LOOKAHEAD(2) <IF> <NOT> <EXISTS> { return true; } | { return false; }
}

ParsedExpression Value() : { final SqlNode value; }
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY) { return new ParsedExpression(value); }
}

List<String> PathEof() : { final List<String> path; }
{
    path = Path() <EOF> { return path; }
}

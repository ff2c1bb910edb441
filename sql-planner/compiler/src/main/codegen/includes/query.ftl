<#-- Where the clauses of a query differ from Calcite's. -->

<#-- Constructs that would take an everyday word (value, specific) for their keyword. -->
<@edit name="no VALUE constructor" from=r"\|\s*<VALUE>\s*\{\s*s = span\(\);\s*if [^{}]*\{[^{}]*\}\s*\}"></@edit>
<@edit name="no SPECIFIC routines" from=r"<SPECIFIC> \{">LOOKAHEAD(2) <SPECIFIC> <SPECIFIC> {</@edit>

<#-- A parenthesis after a name in FROM always starts a function's arguments. -->
<@edit name="table function without look-ahead" from=r"LOOKAHEAD\(3\)(\s*tableRef = ImplicitTableFunctionCallArgs)">$1</@edit>

<#-- The arguments of a table function may have names. -->
<@edit name="named arguments of table functions" times=2 from=r"AddArg0?\(tableFuncArgs, ExprContext.ACCEPT_CURSOR\)">AddTableArgument(tableFuncArgs)</@edit>
<@edit name="arguments inside TABLE()" from=r"call = NamedRoutineCall\(funcType, ExprContext.ACCEPT_CURSOR\)">call = TableRoutineCall()</@edit>

SqlNode TableRoutineCall() : { final SqlIdentifier name; final SqlNode table; }
{
    name = CompoundIdentifier() table = ImplicitTableFunctionCallArgs(name)
    { return ((SqlCall) table).operand(0); }
}

<#-- An option's name may be a keyword, as ESCAPE is. -->
void AddTableArgument(List<SqlNode> arguments) : { final SqlIdentifier name; final SqlNode value; }
{
    LOOKAHEAD({ getToken(2).kind == NAMED_ARGUMENT_ASSIGNMENT || (getToken(1).kind == ESCAPE && getToken(2).kind == EQ) })
    ( <ESCAPE> { name = new SqlIdentifier(token.image, getPos()); } | name = SimpleIdentifier() )
    ( <NAMED_ARGUMENT_ASSIGNMENT> | <EQ> ) value = Expression(ExprContext.ACCEPT_SUB_QUERY)
    { arguments.add(SqlStdOperatorTable.ARGUMENT_ASSIGNMENT.createCall(getPos(), value, name)); }
|
    AddArgument(arguments)
}

<#-- A join in parentheses may have an alias. -->
<@edit name="alias of a join" times=5 from=r"checkNotJoin\(tableRef\);"></@edit>

<#-- MATERIALIZED is accepted and ignored: a WITH query is materialized if it is read more than once. -->
<@edit name="MATERIALIZED" from=r"definition = ParenthesizedExpression\(">[ [ <NOT> ] <MATERIALIZED> ] $0</@edit>

<@override "SqlSelect"/>
SqlSelect SqlSelect() :
{
    final Span s;
    final SqlNodeList keywords = new SqlNodeList(SqlParserPos.ZERO);
    final List<SqlNode> items = new ArrayList<SqlNode>();
    SqlNodeList distinctOn = null;
    SqlNode from = null;
    SqlNode where = null;
    SqlNodeList groupBy = null;
    SqlNode having = null;
    SqlNodeList windows = null;
    SqlNode qualify = null;
}
{
    <SELECT> { s = span(); }
    [
        <ALL>
    |   <DISTINCT> { keywords.add(SqlSelectKeyword.DISTINCT.symbol(getPos())); }
        [ <ON> <LPAREN> distinctOn = ExpressionCommaList(s, ExprContext.ACCEPT_SUB_QUERY) <RPAREN> ]
    ]
    ( AddSelectItem(items) ( <COMMA> AddSelectItem(items) )* | LOOKAHEAD(<FROM>) {} )
    [ <FROM> from = FromClause() ]
    [ where = Where() ]
    [ groupBy = GroupBy() ]
    [ having = Having() ]
    [ windows = Window() ]
    [ qualify = Qualify() ]
    {
        SqlSelect select = new SqlSelect(s.end(this), keywords, new SqlNodeList(items, getPos()), from,
            where, groupBy, having, windows, qualify, null, null, null, null);
        return distinctOn == null ? select : new DistinctOnSelect(select, distinctOn);
    }
}

<@override "AddSelectItem"/>
void AddSelectItem(List<SqlNode> items) :
{
    SqlNode item;
    SqlIdentifier alias = null;
}
{
    ( <STAR> { item = SqlIdentifier.star(getPos()); } | item = Expression(ExprContext.ACCEPT_SUB_QUERY) )
    {
        if (item instanceof SqlIdentifier && ((SqlIdentifier) item).isStar()) {
            items.add(StarChanges((SqlIdentifier) item));
            return;
        }
    }
    [ <AS> { alias = labelAfterAs(); } | alias = Label() ]
    { items.add(alias == null ? item : SqlStdOperatorTable.AS.createCall(getPos(), item, alias)); }
}

SqlIdentifier Label() : { final SqlIdentifier label; }
{
    ( label = SimpleIdentifier() | label = SimpleIdentifierFromStringLiteral() ) { return label; }
}

<#-- After AS, a reserved word is a name too. -->
JAVACODE SqlIdentifier labelAfterAs() {
    Token next = getToken(1);
    if (next.kind != IDENTIFIER && next.kind != FROM && SqlCalls.isWord(next.image)) {
        return new SqlIdentifier(getNextToken().image, getPos());
    }
    return Label();
}

SqlNode StarChanges(SqlIdentifier star) :
{
    final SqlNodeList changes = new SqlNodeList(SqlParserPos.ZERO);
    SqlIdentifier name;
}
{
    LOOKAHEAD(3) ( <EXCLUDE> | <EXCEPT> )
    <LPAREN> name = CompoundIdentifier() { changes.add(name); }
    ( <COMMA> name = CompoundIdentifier() { changes.add(name); } )* <RPAREN>
    { return new SqlStarExclude(getPos(), star, changes); }
|
    <REPLACE> <LPAREN> AddReplacement(changes) ( <COMMA> AddReplacement(changes) )* <RPAREN>
    { return new SqlStarReplace(getPos(), star, changes); }
|
    { return star; }
}

void AddReplacement(SqlNodeList changes) : { final SqlNode value; final SqlIdentifier name; }
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY) <AS> name = CompoundIdentifier()
    { changes.add(SqlStdOperatorTable.AS.createCall(getPos(), value, name)); }
}

<#-- JOIN binds more tightly than a comma. -->
<@override "FromClause"/>
SqlNode FromClause() : { SqlNode from; SqlNode next; }
{
    from = JoinedTables()
    (
        <COMMA> next = JoinedTables()
        {
            SqlParserPos pos = getPos();
            from = new SqlJoin(pos, from, SqlLiteral.createBoolean(false, pos), JoinType.COMMA.symbol(pos),
                next, JoinConditionType.NONE.symbol(pos), null);
        }
    )*
    { return from; }
}

SqlNode JoinedTables() : { SqlNode tables; }
{
    tables = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN) ( tables = JoinTable(tables) )* { return tables; }
}

<#-- A function in FROM is lateral whether or not it says so. -->
<@override "TableRef1"/>
SqlNode TableRef1(ExprContext context) : { final SqlNode table; }
{
    <LBRACE> <OJ> table = JoinedTables() <RBRACE> { return table; }
|
    [ LOOKAHEAD(<LATERAL> SimpleIdentifier() <LPAREN>) <LATERAL> ]
    table = TableRef3(context, false)
    [
        LOOKAHEAD(2) <WITH> <ORDINALITY>
        { throw SqlState.NOT_SUPPORTED.error("WITH ORDINALITY is supported only after UNNEST."); }
    ]
    { return table; }
}

<#-- In "a JOIN b JOIN c ON x ON y", the first join waits for the last condition. -->
<@edit name="nested joins" from=r"joinType = JoinType\(\)\s*e2 = TableRef1\(ExprContext.ACCEPT_QUERY_OR_JOIN\)">
    $0
    {
        while (!natural.booleanValue() && joinType.getValue() != JoinType.CROSS && JOIN_STARTS.contains(getToken(1).kind)) {
            e2 = JoinTable(e2);
        }
    }
</@edit>
<@edit name="tokens that start a join" from=r"SourceText source;">$0
    private static final List<Integer> JOIN_STARTS = java.util.Arrays.asList(JOIN, INNER, LEFT, RIGHT, FULL, CROSS, NATURAL);
</@edit>

<@override "JoinType"/>
SqlLiteral JoinType() : { final SqlLiteral type; }
{
    LOOKAHEAD(2) <LEFT>
    ( <SEMI> { type = JoinType.LEFT_SEMI_JOIN.symbol(getPos()); } | <ANTI> { type = JoinType.LEFT_ANTI_JOIN.symbol(getPos()); } )
    <JOIN> { return type; }
|
    type = StockJoinType() { return type; }
}

<#-- FOR after a table begins its version, or the query's locking clause. -->
<@edit name="FOR after a table" from=r"\[\s*tableRef = Snapshot\(tableRef\)\s*\]"></@edit>

<@override "JoinTable"/>
SqlNode JoinTable(SqlNode left) : { final SqlNode join; }
{
    ( LOOKAHEAD([ <LEFT> ] <ASOF>) join = AsofJoin(left) | join = StockJoinTable(left) ) { return join; }
}

<#-- With MATCH_CONDITION it is Snowflake's, which keeps the rows that have no match. -->
SqlNode AsofJoin(SqlNode left) :
{
    JoinType type = JoinType.ASOF;
    final SqlNode right;
    SqlNode match = null;
    JoinConditionType kind = JoinConditionType.ON;
    SqlNode condition = SqlLiteral.createBoolean(true, SqlParserPos.ZERO);
}
{
    [ <LEFT> { type = JoinType.LEFT_ASOF; } ] <ASOF> [ <INNER> | <LEFT> [ <OUTER> ] { type = JoinType.LEFT_ASOF; } ] <JOIN>
    right = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN)
    [ <MATCH_CONDITION> match = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    [
        <ON> condition = Expression(ExprContext.ACCEPT_SUB_QUERY)
    |   <USING> condition = ParenthesizedSimpleIdentifierList() { kind = JoinConditionType.USING; }
    ]
    {
        SqlParserPos pos = getPos();
        SqlLiteral natural = SqlLiteral.createBoolean(false, pos);
        return match == null
            ? new SqlJoin(pos, left, natural, type.symbol(pos), right, kind.symbol(pos), condition)
            : new SqlAsofJoin(pos, left, natural, JoinType.LEFT_ASOF.symbol(pos), right, kind.symbol(pos), condition, match);
    }
}

<@override "BinaryQueryOperator"/>
SqlBinaryOperator BinaryQueryOperator() : { final SqlBinaryOperator operator; }
{
    operator = StockBinaryQueryOperator() [ <BY> <NAME> { return UnionByName.of(operator); } ] { return operator; }
}

<#-- GROUP BY ALL is the empty list. -->
<@override "GroupBy"/>
SqlNodeList GroupBy() : { final SqlNodeList keys; }
{
    LOOKAHEAD(<GROUP> <BY> <ALL> ( <EOF> | <SEMICOLON> | <RPAREN> | <HAVING> | <WINDOW> | <QUALIFY>
        | <ORDER> | <LIMIT> | <LBRACE> | <OFFSET> | <FETCH> | <UNION> | <INTERSECT> | <EXCEPT> ))
    <GROUP> <BY> <ALL> { return new SqlNodeList(getPos()); }
|
    keys = StockGroupBy() { return keys; }
}

<@override "WindowSpecification"/>
SqlWindow WindowSpecification() :
{
    SqlIdentifier base = null;
    SqlNodeList partition = SqlNodeList.EMPTY;
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlLiteral unit = SqlLiteral.createBoolean(false, SqlParserPos.ZERO);
    SqlNode start = null;
    SqlNode end = null;
    SqlLiteral exclusion = SqlWindow.createExcludeNoOthers(SqlParserPos.ZERO);
}
{
    <LPAREN>
    [
        LOOKAHEAD(SimpleIdentifier(), { getToken(1).kind != PARTITION && getToken(1).kind != ROWS
            && getToken(1).kind != RANGE && getToken(1).kind != GROUPS })
        base = SimpleIdentifier()
    ]
    [ <PARTITION> <BY> partition = ExpressionCommaList(span(), ExprContext.ACCEPT_SUB_QUERY) ]
    [ order = OrderBy(true) ]
    [
        ( <RANGE> | <ROWS> { unit = SqlLiteral.createBoolean(true, getPos()); } | <GROUPS> { unit = new GroupsUnit(getPos()); } )
        ( <BETWEEN> start = WindowRange() <AND> end = WindowRange() | start = WindowRange() )
        exclusion = WindowExclusion()
    ]
    <RPAREN>
    { return new SqlWindow(getPos(), null, base, partition, order, unit, start, end, null, exclusion); }
}

<@override "AddOrderItem"/>
void AddOrderItem(List<SqlNode> items) : { SqlNode item; }
{
    ( <ALL> { item = SqlSelectKeyword.ALL.symbol(getPos()); } | item = Expression(ExprContext.ACCEPT_SUB_QUERY) )
    [ <ASC> | <DESC> { item = SqlStdOperatorTable.DESC.createCall(getPos(), item); } ]
    [
        <NULLS>
        (
            <FIRST> { item = SqlStdOperatorTable.NULLS_FIRST.createCall(getPos(), item); }
        |   <LAST> { item = SqlStdOperatorTable.NULLS_LAST.createCall(getPos(), item); }
        )
    ]
    { items.add(item); }
}

<@override "OrderByLimitOpt"/>
SqlNode OrderByLimitOpt(SqlNode query) :
{
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlNode offset = null;
    SqlNode count = null;
    boolean ties = false;
    final List<Locking> locks = new ArrayList<Locking>();
}
{
    [ order = OrderBy(query.isA(SqlKind.QUERY)) ]
    ( LOOKAHEAD(2) AddLocking(locks) )*
    [ offset = Offset() ]
    [
        (
            <LIMIT> count = RowLimit()
            { if (offset == null && getToken(1).kind == COMMA) { getNextToken(); offset = count; count = RowLimit(); } }
        |
            <FETCH> ( <FIRST> | <NEXT> )
            (
                LOOKAHEAD(2) ( <ROW> | <ROWS> ) ( <ONLY> | <WITH> <TIES> { ties = true; } )
                { count = SqlLiteral.createExactNumeric("1", getPos()); }
            |
                count = RowLimit() ( <ROW> | <ROWS> ) ( <ONLY> | <WITH> <TIES> { ties = true; } )
            )
        )
        { if (offset == null && getToken(1).kind == OFFSET) offset = Offset(); }
    ]
    ( LOOKAHEAD(2) AddLocking(locks) )*
    {
        if (order.isEmpty() && offset == null && count == null && locks.isEmpty()) {
            return query;
        }
        SqlOrderBy ordered = new SqlOrderBy(getPos(), query, order, offset, count);
        if (ties && !locks.isEmpty()) {
            unsupported("WITH TIES beside a locking clause");
        }
        return ties ? new FetchWithTies(ordered) : locks.isEmpty() ? ordered : new LockingQuery(ordered, locks);
    }
}

SqlNode Offset() : { final SqlNode rows; }
{
    <OFFSET> rows = Expression(ExprContext.ACCEPT_SUB_QUERY) [ <ROW> | <ROWS> ] { return rows; }
}

SqlNode RowLimit() : { final SqlNode rows; }
{
    <ALL> { return SqlLiteral.createNull(getPos()); }
|
    rows = Expression(ExprContext.ACCEPT_SUB_QUERY) { return rows; }
}

<#-- In VALUES, what is in parentheses is the row, even if it starts with ROW. -->
<@override "RowConstructor"/>
SqlNode RowConstructor() : { final SqlNodeList row; final SqlNode value; }
{
    [ <ROW> ] row = ParenthesizedQueryOrCommaListWithDefault(ExprContext.ACCEPT_NONCURSOR)
    { return SqlStdOperatorTable.ROW.createCall(row); }
|
    value = Expression(ExprContext.ACCEPT_NONCURSOR) { return SqlStdOperatorTable.ROW.createCall(getPos(), value); }
}

<#-- Only Calcite's own EXPLAIN and DESCRIBE call this; DML never goes through it. -->
<@override "SqlQueryOrDml"/>
SqlNode SqlQueryOrDml() : { final SqlNode query; }
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return query; }
}

<#-- What stands in parentheses in FROM: a query, which may itself start with one, or a join. -->
<@override "ExprOrJoinOrOrderedQuery"/>
SqlNode ExprOrJoinOrOrderedQuery(ExprContext context) : { final SqlNode inner; final SqlNode ordered; }
{
    ( LOOKAHEAD(ShortQueryStart()) inner = QueryOrExpr(ExprContext.ACCEPT_QUERY) | inner = StockExprOrJoinOrOrderedQuery(context) )
    ordered = OrderByLimitOrEscape(inner) { return ordered; }
}

<#-- A table function's arguments are like any function's. -->
<@override "AddArg0"/>
void AddArg0(List<SqlNode> arguments, ExprContext context) : {}
{
    AddArgument(arguments)
}

<@override "AddArg"/>
void AddArg(List<SqlNode> arguments, ExprContext context) : {}
{
    AddArgument(arguments)
}

<@edit name="chains of set operations" times=2 from=r"addWith\(withList, SqlParserUtil\.toTree\(list\)\)">addWith(withList, SqlCalls.setOperations(list))</@edit>

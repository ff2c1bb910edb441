<#-- What may follow an item in FROM: its version, its alias, PIVOT, UNPIVOT and TABLESAMPLE. -->

<@edit name="clauses after a table" from=r"\[\s*LOOKAHEAD\(2\)\s*tableRef = Pivot\([\s\S]*?\[ tableRef = Tablesample\(tableRef\) \]">
    tableRef = Versioned(tableRef) tableRef = Aliased(tableRef)
    ( LOOKAHEAD(ReshapeStart()) tableRef = Reshaped(tableRef) tableRef = Aliased(tableRef) )*
</@edit>

void ReshapeStart() : {}
{
    <TABLESAMPLE> | <PIVOT> <LPAREN> | <UNPIVOT> ( <LPAREN> | <INCLUDE> | <EXCLUDE> )
}

SqlNode Reshaped(SqlNode table) : { final SqlNode result; }
{
    ( result = Tablesample(table) | result = Pivot(table) | result = Unpivot(table) ) { return result; }
}

SqlNode Aliased(SqlNode table) : { final SqlNodeList parts = SqlNodeList.of(table); SqlNode name; final SqlNodeList columns; }
{
    LOOKAHEAD(ReshapeStart()) { return table; }
|
    LOOKAHEAD(( <SEMI> | <ANTI> | <POSITIONAL> ) <JOIN>)
    {
        throw SqlState.NOT_SUPPORTED.error(
            "%s JOIN is not supported. There are LEFT SEMI JOIN and LEFT ANTI JOIN. If '%s' is an alias, write AS before it.",
            getToken(1).image.toUpperCase(Locale.ROOT), getToken(1).image);
    }
|
    [ <AS> ] name = SimpleIdentifier() { parts.add(name); }
    [ columns = ParenthesizedSimpleIdentifierList() { parts.addAll(columns); } ]
    { return SqlStdOperatorTable.AS.createCall(Span.of(table).end(this), parts.getList()); }
|
    { return table; }
}

<@override "Tablesample"/>
SqlNode Tablesample(SqlNode table) :
{
    boolean method = false;
    final SqlNode size;
    Boolean rows = null;
    SqlNode seed = null;
}
{
    <TABLESAMPLE> [ ( <BERNOULLI> | <SYSTEM> | <ROW> | <BLOCK> ) { method = true; } ]
    (
        <LPAREN>
        (
            LOOKAHEAD(UnsignedNumericLiteral() <PERCENT_REMAINDER> <RPAREN>) size = UnsignedNumericLiteral()
        |   size = Expression(ExprContext.ACCEPT_SUB_QUERY)
        )
        [ rows = SampleUnit() ] <RPAREN>
    |
        size = UnsignedNumericLiteral() rows = SampleUnit()
    )
    [ LOOKAHEAD(2) ( <REPEATABLE> | <SEED> ) <LPAREN> seed = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN> ]
    {
        if (rows == null && !method) {
            throw SqlState.SYNTAX_ERROR.error("TABLESAMPLE needs a unit, as in (10 PERCENT) or (10 ROWS).");
        }
        return (Boolean.TRUE.equals(rows) ? TableOperator.SAMPLE_ROWS : TableOperator.SAMPLE_PERCENT).of(table, size, seed);
    }
}

<#-- Whether the size counts rows. -->
boolean SampleUnit() : {}
{
    <ROWS> { return true; } | ( <PERCENT> | <PERCENT_REMAINDER> ) { return false; }
}

<@override "Pivot"/>
SqlNode Pivot(SqlNode table) :
{
    final SqlNodeList measures;
    final SqlNodeList axes = new SqlNodeList(SqlParserPos.ZERO);
    SqlNodeList groups = null;
    SqlNode fallback = null;
}
{
    <PIVOT> <LPAREN> measures = LabelledValues() <FOR> AddPivotAxis(axes)
    ( LOOKAHEAD({ getToken(1).kind != RPAREN && getToken(1).kind != GROUP && getToken(1).kind != DEFAULT_ }) AddPivotAxis(axes) )*
    [ <DEFAULT_> <ON> <NULL> fallback = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    [ groups = PivotGroups() ] <RPAREN>
    { return TableOperator.PIVOT.of(table, measures, axes, groups, fallback); }
}

<#-- A column, or a row of them, and the list of its values. -->
void AddPivotAxis(SqlNodeList axes) : { final SqlNode column; SqlNodeList values = null; }
{
    column = Combination(ExprContext.ACCEPT_SUB_QUERY)
    [ <IN> <LPAREN> ( <ANY> | <SELECT> | <WITH> | values = LabelledValues() <RPAREN> ) ]
    {
        if (values == null) {
            throw SqlState.NOT_SUPPORTED.error(
                "PIVOT without a list of values is not supported. List them, as in IN ('q1', 'q2').");
        }
        axes.add(SqlNodeList.of(column, values));
    }
}

SqlNodeList PivotGroups() : { final SqlNodeList groups; }
{
    <GROUP> <BY> groups = ExpressionCommaList(span(), ExprContext.ACCEPT_SUB_QUERY) { return groups; }
}

SqlNodeList LabelledValues() : { final SqlNodeList values = new SqlNodeList(SqlParserPos.ZERO); }
{
    AddLabelledValue(values) ( <COMMA> AddLabelledValue(values) )* { return values; }
}

void AddLabelledValue(SqlNodeList values) : { final SqlNode value; SqlIdentifier label = null; }
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY) [ <AS> { label = labelAfterAs(); } | label = Label() ]
    { values.add(label == null ? value : SqlStdOperatorTable.AS.createCall(getPos(), value, label)); }
}

<@override "Unpivot"/>
SqlNode Unpivot(SqlNode table) :
{
    boolean keepsNulls = false;
    final SqlNodeList values;
    final SqlNode name;
    final SqlNodeList sources;
}
{
    <UNPIVOT> [ ( <INCLUDE> { keepsNulls = true; } | <EXCLUDE> ) <NULLS> ]
    <LPAREN> values = SimpleIdentifierOrList() <FOR> name = SimpleIdentifier()
    <IN> <LPAREN> sources = LabelledValues() <RPAREN> <RPAREN>
    { return TableOperator.UNPIVOT.of(table, sources, name, values, SqlLiteral.createBoolean(keepsNulls, getPos())); }
}

<#-- DuckDB's queries that start with PIVOT, UNPIVOT, SUMMARIZE or FROM. The first three are names too. -->
void ShortQueryStart() : {}
{
    <FROM>
|   ( <PIVOT> | <UNPIVOT> ) ( <LPAREN> | <QUOTED_STRING> | CompoundTableIdentifier() ( <ON> | <USING> | <AT> | <LPAREN> ) )
|   <SUMMARIZE> ( <SELECT> | <WITH> | <VALUES> | <TABLE> | <FROM> | <LPAREN> | <QUOTED_STRING> | <IDENTIFIER> | <QUOTED_IDENTIFIER> )
}

SqlNode ShortQuery() : { SqlNode rows; SqlNode where = null; }
{
    (
        <FROM> rows = FromClause() [ where = Where() ]
    |   rows = PivotQuery()
    |   rows = UnpivotQuery()
    |   rows = Summary()
    )
    { return TableOperator.selectAll(rows, where); }
}

SqlNode Summary() : { final SqlNode rows; }
{
    <SUMMARIZE>
    (
        LOOKAHEAD(<SELECT> | <WITH> | <VALUES> | <TABLE> | <FROM>) rows = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY)
    |   rows = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN)
    )
    { return TableOperator.SUMMARIZE.of(rows); }
}

SqlNode PivotQuery() :
{
    final SqlNode table;
    final SqlNodeList axes = new SqlNodeList(SqlParserPos.ZERO);
    SqlNodeList measures = SqlNodeList.of(SqlCalls.function("count"));
    SqlNodeList groups = null;
}
{
    <PIVOT> table = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN)
    <ON> AddPivotAxis(axes) ( <COMMA> AddPivotAxis(axes) )*
    [ <USING> measures = LabelledValues() ] [ groups = PivotGroups() ]
    { return TableOperator.PIVOT.of(table, measures, axes, groups, null); }
}

SqlNode UnpivotQuery() :
{
    final SqlNode table;
    final SqlNodeList sources;
    SqlNode name = new SqlIdentifier("name", SqlParserPos.ZERO);
    final SqlNodeList values = new SqlNodeList(SqlParserPos.ZERO);
    SqlNode value;
}
{
    <UNPIVOT> table = TableRef1(ExprContext.ACCEPT_QUERY_OR_JOIN) <ON> sources = LabelledValues()
    (
        <INTO> <NAME> name = SimpleIdentifier() ( <VALUE> | <VALUES> )
        value = SimpleIdentifier() { values.add(value); } ( <COMMA> value = SimpleIdentifier() { values.add(value); } )*
    |   { values.add(new SqlIdentifier("value", SqlParserPos.ZERO)); }
    )
    { return TableOperator.UNPIVOT.of(table, sources, name, values, SqlLiteral.createBoolean(false, getPos())); }
}

<@override "LeafQueryOrExpr"/>
SqlNode LeafQueryOrExpr(ExprContext context) : { final SqlNode leaf; }
{
    (
        LOOKAHEAD(ShortQueryStart()) { checkQueryExpression(context); } leaf = ShortQuery()
    |   leaf = StockLeafQueryOrExpr(context)
    )
    { return leaf; }
}

<#-- A file's name stands for the function that reads it. -->
<@override "ExtendedTableRef"/>
SqlNode ExtendedTableRef() : { final String path; }
{
    path = SimpleStringLiteral() { return FileTable.of(path, getPos()); }
}

<#-- Where queries and expressions differ from Calcite's. -->

<#-- AT follows an item in FROM, before its alias. -->
<@edit from=r"\[\s*LOOKAHEAD\(2\)\s*tableRef = Pivot\(">tableRef = Versioned(tableRef) $0</@edit>

<#-- Constructs that would take an everyday word (value, stream, period, next) for their keyword. -->
<@edit from=r"\|\s*<VALUE>\s*\{\s*s = span\(\);[\s\S]*?\}\s*\}"></@edit>
<@edit from=r"\(\s*<STREAM> \{[^}]*\}\s*\)\?"></@edit>
<@edit from=r"\[\s*<MEASURE> \{[^}]*\}\s*\]"></@edit>
<@edit from=r"e = (PeriodConstructor|CursorExpression)\(">LOOKAHEAD(2) $0</@edit>
<@edit from=r"node = MatchRecognizeFunctionCall\(\) \{ return node; \}\s*\|"></@edit>
<@edit from=r"<SPECIFIC> \{">LOOKAHEAD(2) <SPECIFIC> <SPECIFIC> {</@edit>
<@edit from=r"id = SimpleIdentifier\(\)(\s*\|\s*\{ id = null; \}\s*\)\s*\(\s*<PARTITION>)">
    LOOKAHEAD(SimpleIdentifier(), { getToken(1).kind != PARTITION && getToken(1).kind != ROWS
        && getToken(1).kind != RANGE })
    $0
</@edit>

<#-- value::type -->
<@edit from=r"LOOKAHEAD\(3\) op = BinaryRowOperator\(\)">AddInfixCast(list, exprContext) | $0</@edit>

void AddInfixCast(List<Object> list, ExprContext exprContext) : { final SqlDataTypeSpec type; }
{
    <DOUBLE_COLON> {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(InfixCast.OPERATOR, getPos()));
    }
    type = DataType() { list.add(type); }
}

SqlLiteral DateTimeLiteral() :
{
    final SqlLiteral literal;
    final String text;
    final Span s;
}
{
    <TIMESTAMPTZ> { s = span(); } text = SimpleStringLiteral()
    { return SqlLiteral.createUnknown("TIMESTAMP WITH TIME ZONE", text, s.end(this)); }
|
    literal = StockDateTimeLiteral() { return literal; }
}

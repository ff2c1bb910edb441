<#-- The operands of operators: literals, names, calls and what stands in parentheses. -->

<@override "Expression3"/>
SqlNode Expression3(ExprContext context) :
{
    final SqlNode value;
    final SqlNodeList list;
}
{
    list = ParenthesizedQueryOrCommaList(context == ExprContext.ACCEPT_QUERY ? context : ExprContext.ACCEPT_NONCURSOR)
    { return list.size() == 1 ? list.get(0) : SqlStdOperatorTable.ROW.createCall(list); }
|
    <ROW> list = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_NONCURSOR) { return SqlStdOperatorTable.ROW.createCall(list); }
|
    value = AtomicRowExpression() { checkNonQueryExpression(context); return value; }
}

<#-- The commonest operands come first, and need no look at the keywords. -->
<@override "AtomicRowExpression"/>
SqlNode AtomicRowExpression() : { final SqlNode value; }
{
    (
        LOOKAHEAD(<IDENTIFIER>) value = NameOrCall()
    |   LOOKAHEAD(<UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> | <APPROX_NUMERIC_LITERAL>)
        value = UnsignedNumericLiteral() { refuseLettersAfterNumber(); }
    |   value = StringLiteral()
    |   <BIT_STRING> { value = SqlCalls.bits(token.image, getPos()); }
    |   value = SpecialLiteral()
    |   value = DynamicParam()
    |   value = CaseExpression()
    |   LOOKAHEAD(IntervalStart()) value = IntervalLiteralOrExpression()
    |   value = ArrayValue()
    |   value = JdbcFunctionCall()
    |   LOOKAHEAD(3) value = NextValue()
    |   LOOKAHEAD(2) value = DateTimeLiteral()
    |   LOOKAHEAD(2) value = UnsignedNumericLiteral()
    |   LOOKAHEAD(2) value = BuiltinFunctionCall()
    |   LOOKAHEAD(2) value = NamedFunctionCall()
    |   value = ContextVariable()
    |   <UNNEST> { value = new SqlIdentifier(token.image, getPos()); }
    |   value = NameOrCall()
    )
    { return value; }
}

<@edit name="negative numbers" from=r"SqlLiteral.createNegative\(num, s.end\(this\)\)">((NumberLiteral) num).negate()</@edit>

<@override "UnsignedNumericLiteral"/>
SqlNumericLiteral UnsignedNumericLiteral() : { final SqlNumericLiteral number; }
{
    number = StockUnsignedNumericLiteral() { return new NumberLiteral(number, token.kind == UNSIGNED_INTEGER_LITERAL); }
}

<#-- Otherwise 0x10 and 1_000 would read as a number and an alias. -->
JAVACODE void refuseLettersAfterNumber() {
    Token next = getToken(1);
    if (next.kind == IDENTIFIER && next.beginLine == token.endLine && next.beginColumn == token.endColumn + 1) {
        throw generateParseException();
    }
}

SqlNode NameOrCall() : { final SqlIdentifier name; final SqlNode call; }
{
    name = CompoundIdentifier()
    [ call = CallOf(name) { return call; } ]
    {
        boolean literal = getToken(1).kind == QUOTED_STRING && TypeAliases.startsLiteral(name);
        return literal ? SqlStdOperatorTable.CAST.createCall(getPos(), StringLiteral(), TypeAliases.named(name)) : name;
    }
}

<#-- A function whose name is a reserved word. -->
<@override "NamedFunctionCall"/>
SqlNode NamedFunctionCall() : { final SqlIdentifier name; final SqlNode call; }
{
    (
        name = ReservedFunctionName()
    |   ( <UNNEST> | <CURRENT_CATALOG> | <CURRENT_SCHEMA> | <CURRENT_USER> ) { name = new SqlIdentifier(token.image, getPos()); }
    )
    call = CallOf(name) { return call; }
}

<@override "DateTimeLiteral"/>
SqlLiteral DateTimeLiteral() :
{
    final SqlLiteral literal;
    final String text;
    final int escape;
    final Span s;
}
{
    <TIMESTAMPTZ> { s = span(); } text = SimpleStringLiteral()
    { return SqlLiteral.createUnknown("TIMESTAMP WITH TIME ZONE", text, s.end(this)); }
|
    ( <LBRACE_D> | <LBRACE_T> | <LBRACE_TS> ) { escape = token.kind; } text = SimpleStringLiteral() <RBRACE>
    { return SqlLiteral.createUnknown(escape == LBRACE_D ? "DATE" : escape == LBRACE_T ? "TIME" : "TIMESTAMP", text, getPos()); }
|
    LOOKAHEAD(2) <TIMESTAMP> <WITHOUT> <TIME> <ZONE> text = SimpleStringLiteral()
    { return SqlLiteral.createUnknown("TIMESTAMP", text, getPos()); }
|
    literal = StockDateTimeLiteral() { return literal; }
}

<#-- Anything else that starts with the word, such as interval + '1 day', reads a column of that name. -->
void IntervalStart() : {}
{
    <INTERVAL>
    (
        LOOKAHEAD(1) ( <LPAREN> | <UNSIGNED_INTEGER_LITERAL> | SimpleStringLiteral() )
    |
        [ <PLUS> | <MINUS> ]
        (
            <LPAREN> Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
        |   SimpleStringLiteral() | DynamicParam() | LOOKAHEAD(2) UnsignedNumericLiteral() | CompoundIdentifier()
        )
        IntervalQualifierStart()
    )
}

<@override "IntervalLiteralOrExpression"/>
SqlNode IntervalLiteralOrExpression() :
{
    boolean negative = false;
    final String text;
    SqlNode value;
    final SqlIntervalQualifier unit;
}
{
    <INTERVAL> [ <PLUS> | <MINUS> { negative = true; } ]
    (
        text = SimpleStringLiteral()
        (
            unit = IntervalQualifier() { return SqlLiteral.createInterval(negative ? -1 : 1, text, unit, getPos()); }
        |   { value = SqlLiteral.createUnknown("INTERVAL", text, getPos()); }
        )
    |
        (
            <LPAREN> value = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
        |   value = DynamicParam()
        |   value = UnsignedNumericLiteral()
        |   value = CompoundIdentifier()
        )
        unit = IntervalQualifierStart() { value = SqlStdOperatorTable.INTERVAL.createCall(getPos(), value, unit); }
    )
    { return negative ? SqlCalls.negate(value) : value; }
}

SqlNode ArrayValue() : { final SqlNodeList list; }
{
    LOOKAHEAD(<ARRAY> <LPAREN>) <ARRAY>
    ( LOOKAHEAD(2) <LPAREN> <RPAREN> { list = SqlNodeList.EMPTY; } | list = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_NONCURSOR) )
    {
        boolean query = list.size() == 1 && list.get(0).isA(SqlKind.QUERY);
        return (query ? SqlStdOperatorTable.ARRAY_QUERY : SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR).createCall(list);
    }
|
    [ <ARRAY> ] list = BracketedValues() { return SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(list); }
}

SqlNodeList BracketedValues() : { SqlNodeList list = SqlNodeList.EMPTY; }
{
    <LBRACKET> [ list = ExpressionCommaList(span(), ExprContext.ACCEPT_SUB_QUERY) ] <RBRACKET> { return list; }
}

<#-- The subject stays whole, so that it is computed once. -->
<@override "CaseExpression"/>
SqlNode CaseExpression() :
{
    SqlNode subject = null;
    final SqlNodeList whens = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList thens = new SqlNodeList(SqlParserPos.ZERO);
    SqlNode otherwise = null;
}
{
    <CASE> [ subject = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    ( <WHEN> AddExpression(whens, ExprContext.ACCEPT_SUB_QUERY) <THEN> AddExpression(thens, ExprContext.ACCEPT_SUB_QUERY) )+
    [ <ELSE> otherwise = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    <END> { return new SqlCase(getPos(), subject, whens, thens, otherwise); }
}

SqlNode CastTarget() : { final SqlNode type; }
{
    (
        LOOKAHEAD(2) <INTERVAL> type = IntervalQualifier()
    |   type = DataType()
    )
    { return type; }
}

<#-- Functions with words among their arguments become plain calls. -->
<@override "BuiltinFunctionCall"/>
SqlNode BuiltinFunctionCall() :
{
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    String name;
    SqlNode value;
    final SqlNodeList list;
}
{
    ( <CAST> | <TRY_CAST> | <SAFE_CAST> ) { name = token.kind == CAST ? null : "TRY_CAST"; }
    <LPAREN> AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY) <AS> value = CastTarget() <RPAREN>
    { return (name == null ? SqlStdOperatorTable.CAST : SqlCalls.TRY_CAST).createCall(getPos(), arguments.get(0), value); }
|
    <MAP> list = BracketedValues() { return SqlCalls.function("map", list.toArray(new SqlNode[0])); }
|
    (
        <EXTRACT> { name = "extract"; } <LPAREN> value = Unit() { arguments.add(value); }
        <FROM> AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
    |
        ( <TIMESTAMPADD> | <TIMESTAMPDIFF> | <DATEADD> ) { name = token.image; }
        <LPAREN> value = Unit() { arguments.add(value); } <COMMA> AddExpressions(arguments, ExprContext.ACCEPT_SUB_QUERY)
    |
        <POSITION> { name = "position"; } <LPAREN> value = Combination(ExprContext.ACCEPT_SUB_QUERY) { arguments.add(value); }
        ( <IN> | <COMMA> ) AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
    |
        <SUBSTRING> { name = "substring"; } <LPAREN> AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
        (
            ( <FROM> | <COMMA> ) AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
        |   { arguments.add(SqlLiteral.createExactNumeric("1", getPos())); }
        )
        [ ( <FOR> | <COMMA> ) AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY) ]
    |
        <OVERLAY> { name = "overlay"; } <LPAREN> AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
        ( ( <PLACING> | <FROM> | <FOR> | <COMMA> ) AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY) )+
    |
        <FLOOR> { name = "floor"; } <LPAREN> AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
        [ <TO> value = Unit() { name = "date_trunc"; arguments.add(0, value); } ]
    |
        <TRIM> { name = "btrim"; } <LPAREN>
        [ <BOTH> | <LEADING> { name = "ltrim"; } | <TRAILING> { name = "rtrim"; } ]
        [ AddExpressions(arguments, ExprContext.ACCEPT_SUB_QUERY) ]
        [ <FROM> value = Expression(ExprContext.ACCEPT_SUB_QUERY) { arguments.add(0, value); } ]
    )
    <RPAREN> { return SqlCalls.function(name, arguments.toArray(new SqlNode[0])); }
}

<#-- A unit of time, bare or in quotes, as text. -->
SqlNode Unit() : { final SqlIdentifier unit; }
{
    unit = Label() { return SqlLiteral.createCharString(SqlCalls.unit(unit.getSimple()), getPos()); }
}

<#-- An ORDER BY among the arguments is one more operand, a list. -->
SqlNode CallOf(SqlIdentifier name) :
{
    SqlLiteral quantifier = null;
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    Pair<SqlParserPos, SqlOperator> nulls = null;
    SqlNode part;
    SqlCall call;
}
{
    <LPAREN>
    [
        <STAR> { arguments.add(SqlIdentifier.star(getPos())); }
    |
        [ quantifier = AllOrDistinct() ] AddArgument(arguments) ( <COMMA> AddArgument(arguments) )*
        [ nulls = NullTreatment() ]
        [ part = OrderBy(true) { arguments.add(part); } ]
    ]
    <RPAREN>
    [ LOOKAHEAD(( <IGNORE> | <RESPECT> ) <NULLS>) nulls = NullTreatment() ]
    {
        call = createCall(name, getPos(), SqlFunctionCategory.USER_DEFINED_FUNCTION, quantifier, arguments);
        call = nulls == null ? call : nulls.right.createCall(nulls.left, call);
    }
    [ LOOKAHEAD(<WITHIN> <GROUP> <LPAREN>) call = withinGroup(call) ]
    [
        LOOKAHEAD(<FILTER> <LPAREN>) <FILTER> <LPAREN> part = Where() <RPAREN>
        { call = SqlStdOperatorTable.FILTER.createCall(getPos(), call, part); }
    ]
    [
        <OVER> ( part = SimpleIdentifier() | part = WindowSpecification() )
        { call = SqlStdOperatorTable.OVER.createCall(getPos(), call, part); }
    ]
    { return call; }
}

void AddArgument(List<SqlNode> arguments) : {}
{
    AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
    [
        <NAMED_ARGUMENT_ASSIGNMENT>
        { throw SqlState.NOT_SUPPORTED.error("Named arguments are not supported. Give them in order."); }
    ]
}

<#-- JDBC's escape for functions. -->
<@override "JdbcFunctionCall"/>
SqlNode JdbcFunctionCall() :
{
    final SqlNode value;
    final SqlJdbcDataTypeName type;
}
{
    <LBRACE_FN>
    (
        <CONVERT> <LPAREN> value = Expression(ExprContext.ACCEPT_SUB_QUERY) <COMMA> type = JdbcOdbcDataTypeName() <RPAREN> <RBRACE>
        { return SqlStdOperatorTable.CAST.createCall(getPos(), value, type.createDataType(getPos())); }
    |
        value = AtomicRowExpression() <RBRACE> { return SqlCalls.fromJdbcEscape(value); }
    )
}

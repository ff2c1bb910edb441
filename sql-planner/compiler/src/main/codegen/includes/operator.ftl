<#--
  Operators with PostgreSQL's precedence, the loosest first. Each level is a loop, so a chain of any
  length parses in linear time. Only the first operand may be a bare query, if the context takes one.
-->

<DQID> TOKEN :
{
    < NULL_SAFE_EQUALS: "<=>" >
}

<#macro chain name operand>
SqlNode ${name}(ExprContext context) :
{
    SqlNode left;
    SqlNode right;
    SqlOperator operator;
}
{
    left = ${operand}(context)
    (
        <#nested>
        right = ${operand}(ExprContext.ACCEPT_SUB_QUERY) { left = operator.createCall(getPos(), left, right); }
    )*
    { return left; }
}
</#macro>

<@override "Expression"/>
<@chain "Expression" "Conjunction"><OR> { operator = SqlStdOperatorTable.OR; }</@chain>

<@chain "Conjunction" "Negation"><AND> { operator = SqlStdOperatorTable.AND; }</@chain>

SqlNode Negation(ExprContext context) : { final SqlNode value; }
{
    <NOT> value = Negation(ExprContext.ACCEPT_SUB_QUERY) { return SqlCalls.not(value); }
|
    value = Comparison(context) { return value; }
}

SqlNode Comparison(ExprContext context) :
{
    SqlNode left;
    SqlNode right;
    SqlKind kind;
}
{
    left = Predicate(context)
    (
        kind = comp()
        (
            ( <SOME> | <ANY> ) right = Candidates() { left = SqlStdOperatorTable.some(kind).createCall(getPos(), left, right); }
        |   <ALL> right = Candidates() { left = SqlStdOperatorTable.all(kind).createCall(getPos(), left, right); }
        |   ( LOOKAHEAD(<NOT>) right = Negation(ExprContext.ACCEPT_SUB_QUERY) | right = Predicate(ExprContext.ACCEPT_SUB_QUERY) )
            { left = SqlCalls.comparison(kind).createCall(getPos(), left, right); }
        )
    |   <NULL_SAFE_EQUALS> right = Predicate(ExprContext.ACCEPT_SUB_QUERY)
        { left = SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(getPos(), left, right); }
    |   <IS> left = IsTest(left)
    |   <ISNULL> { left = SqlStdOperatorTable.IS_NULL.createCall(getPos(), left); }
    |   <NOTNULL> { left = SqlStdOperatorTable.IS_NOT_NULL.createCall(getPos(), left); }
    )*
    { return left; }
}

SqlNode IsTest(SqlNode value) :
{
    boolean not = false;
    final SqlOperator test;
    final SqlNode other;
}
{
    [ <NOT> { not = true; } ]
    (
        <DISTINCT> <FROM> other = Predicate(ExprContext.ACCEPT_SUB_QUERY)
        {
            return (not ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM : SqlStdOperatorTable.IS_DISTINCT_FROM)
                .createCall(getPos(), value, other);
        }
    |
        (
            ( <NULL> | <UNKNOWN> ) { test = not ? SqlStdOperatorTable.IS_NOT_NULL : SqlStdOperatorTable.IS_NULL; }
        |   <TRUE> { test = not ? SqlStdOperatorTable.IS_NOT_TRUE : SqlStdOperatorTable.IS_TRUE; }
        |   <FALSE> { test = not ? SqlStdOperatorTable.IS_NOT_FALSE : SqlStdOperatorTable.IS_FALSE; }
        |   <JSON> { test = SqlCalls.operator(not ? "IS NOT JSON" : "IS JSON"); }
        )
        { return test.createCall(getPos(), value); }
    )
}

<#-- A subquery, or a list of values. -->
SqlNode Candidates() : { final SqlNodeList list; }
{
    list = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_NONCURSOR)
    { return list.size() == 1 && list.get(0).isA(SqlKind.QUERY) ? list.get(0) : list; }
}

<#-- A column's DEFAULT may be followed by NOT NULL, so NOT alone starts no predicate. -->
SqlNode Predicate(ExprContext context) : { SqlNode value; }
{
    value = Combination(context)
    (
        LOOKAHEAD([ <NOT> ] ( <IN> | <BETWEEN> | <LIKE> | <ILIKE> | <RLIKE> | <SIMILAR> | <OVERLAPS> ))
        ( value = PredicateOn(value, false) | <NOT> value = PredicateOn(value, true) { value = SqlCalls.not(value); } )
    )*
    { return value; }
}

<#-- The caller negates the result, so "NOT LIKE ANY" must become "not (LIKE ALL)". -->
SqlNode PredicateOn(SqlNode value, boolean negated) :
{
    SqlOperator operator = SqlStdOperatorTable.BETWEEN;
    final SqlNode first;
    SqlNode second = null;
}
{
    (
        <IN> first = Candidates() { operator = SqlStdOperatorTable.IN; }
    |
        <BETWEEN> [ <ASYMMETRIC> | <SYMMETRIC> { operator = SqlStdOperatorTable.SYMMETRIC_BETWEEN; } ]
        first = Combination(ExprContext.ACCEPT_SUB_QUERY) <AND> second = Combination(ExprContext.ACCEPT_SUB_QUERY)
    |
        <OVERLAPS> first = Combination(ExprContext.ACCEPT_SUB_QUERY) { operator = SqlStdOperatorTable.OVERLAPS; }
    |
        (
            <LIKE> { operator = SqlCalls.operator("like"); }
        |   <ILIKE> { operator = SqlCalls.operator("ilike"); }
        |   <RLIKE> { operator = SqlCalls.operator("~"); }
        |   <SIMILAR> <TO> { operator = SqlCalls.operator("similar to"); }
        )
        (
            LOOKAHEAD(1) ( <ANY> | <SOME> | <ALL> ) { operator = SqlCalls.quantified(operator, (token.kind == ALL) != negated); }
            first = Candidates()
        |   first = Combination(ExprContext.ACCEPT_SUB_QUERY)
        )
        [
            LOOKAHEAD([ <LBRACE> ] <ESCAPE>)
            ( <ESCAPE> second = Combination(ExprContext.ACCEPT_SUB_QUERY) | <LBRACE> <ESCAPE> second = StringLiteral() <RBRACE> )
        ]
    )
    { return second == null ? operator.createCall(getPos(), value, first) : operator.createCall(getPos(), value, first, second); }
}

<#-- The operators that are neither arithmetic nor comparisons. A type may end in >>, so that is no token. -->
SqlNode Combination(ExprContext context) :
{
    SqlNode left;
    SqlNode right;
    String symbol;
}
{
    left = Sum(context)
    (
        LOOKAHEAD(<OTHER_OPERATOR> | <CONCAT> | <AMPERSAND> | <VERTICAL_BAR> | <LEFTSHIFT> | <TILDE> | <NOT_TILDE> | <LAMBDA> | <GT> ( <GT> | <GE> ))
        (
            ( <OTHER_OPERATOR> | <CONCAT> | <AMPERSAND> | <VERTICAL_BAR> ) { symbol = token.image; }
        |   <LEFTSHIFT> { symbol = "<<"; } [ <EQ> { symbol = "<<="; } ]
        |   ( <TILDE> | <NOT_TILDE> ) { symbol = token.image; } [ <STAR> { symbol += "*"; } ]
        |   <LAMBDA> { symbol = "->"; } [ <GT> { symbol = "->>"; } ]
        |   <GT> ( <GT> | <GE> ) { symbol = ">" + token.image; }
        )
        right = Sum(ExprContext.ACCEPT_SUB_QUERY) { left = SqlCalls.combine(symbol, left, right); }
    )*
    { return left; }
}

<@chain "Sum" "Product">
    ( <PLUS> { operator = SqlStdOperatorTable.PLUS; } | <MINUS> { operator = SqlStdOperatorTable.MINUS; } )
</@chain>

<@chain "Product" "Power">
    (
        <STAR> { operator = SqlStdOperatorTable.MULTIPLY; }
    |   <SLASH> { operator = SqlStdOperatorTable.DIVIDE; }
    |   <PERCENT_REMAINDER> { operator = SqlStdOperatorTable.PERCENT_REMAINDER; }
    )
</@chain>

<@chain "Power" "Signed"><CARET> { operator = SqlCalls.operator("power"); }</@chain>

<#-- A semantic look-ahead for lambdas would make every choice above it scan. -->
SqlNode Signed(ExprContext context) :
{
    final SqlNode value;
    if (LambdaScanner.startsCall(getToken(1), token_source)) {
        return Suffixed(CallWithLambda());
    }
}
{
    <MINUS> value = Signed(ExprContext.ACCEPT_SUB_QUERY) { return SqlCalls.negate(value); }
|
    <PLUS> value = Signed(ExprContext.ACCEPT_SUB_QUERY) { return SqlStdOperatorTable.UNARY_PLUS.createCall(getPos(), value); }
|
    <TILDE> value = Signed(ExprContext.ACCEPT_SUB_QUERY) { return SqlCalls.operator("bitwise_not").createCall(getPos(), value); }
|
    <EXISTS> value = Expression3(ExprContext.ACCEPT_SUB_QUERY) { return SqlStdOperatorTable.EXISTS.createCall(getPos(), SqlCalls.withColumn(value)); }
|
    value = Expression3(context) { return Suffixed(value); }
}

SqlNode Suffixed(SqlNode value) :
{
    SqlNode other;
    SqlNode last;
}
{
    ( LOOKAHEAD(<DOUBLE_COLON> | <DOT> | <LBRACKET> | <COLLATE> | <AT> <TIME>) (
        <DOUBLE_COLON> other = CastTarget() { value = SqlStdOperatorTable.CAST.createCall(getPos(), value, other); }
    |
        <DOT> other = SimpleIdentifier() { value = SqlStdOperatorTable.DOT.createCall(getPos(), value, other); }
    |
        <LBRACKET>
        ( LOOKAHEAD(<COLON>) { other = SqlLiteral.createExactNumeric("1", getPos()); } | other = Expression(ExprContext.ACCEPT_SUB_QUERY) )
        (
            <COLON> { last = SqlLiteral.createExactNumeric(Integer.toString(Integer.MAX_VALUE), getPos()); }
            [ last = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
            { value = SqlCalls.operator("array_slice").createCall(getPos(), value, other, last); }
        |   { value = SqlStdOperatorTable.ITEM.createCall(getPos(), value, other); }
        )
        <RBRACKET>
    |
        <COLLATE> { throw SqlState.NOT_SUPPORTED.error("COLLATE is not supported. Text sorts by code point."); }
    |
        <AT> <TIME> <ZONE> other = Expression3(ExprContext.ACCEPT_SUB_QUERY)
        { value = SqlCalls.function("timezone", other, value); }
    ) )*
    { return value; }
}

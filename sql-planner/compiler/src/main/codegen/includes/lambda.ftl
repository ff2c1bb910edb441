<#-- Calls that take a lambda. Anywhere else, the arrow picks a key of JSON. -->

SqlNode CallWithLambda() :
{
    final String name;
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
}
{
    ( <EXISTS> | SimpleIdentifier() ) { name = token.image; } <LPAREN> AddArgument(arguments)
    (
        <COMMA>
        {
            if (LambdaCalls.isLambdaAt(name, arguments.size()) && LambdaScanner.startsLambda(getToken(1), token_source)) {
                AddLambda(arguments);
            } else {
                AddArgument(arguments);
            }
        }
    )+
    <RPAREN> { return SqlCalls.function(name, arguments.toArray(new SqlNode[0])); }
}

void AddLambda(List<SqlNode> arguments) : { final SqlNodeList parameters; final SqlNode body; }
{
    parameters = SimpleIdentifierOrList() <LAMBDA> body = Expression(ExprContext.ACCEPT_SUB_QUERY)
    { arguments.add(LambdaCalls.LAMBDA.createCall(getPos(), parameters, body)); }
}

<#-- Named statements. -->

Syntax Preparation() :
{
    String name = null;
    final List<String> types = new ArrayList<String>();
    List<String> values = List.of();
}
{
    <PREPARE> name = Identifier() [ <LPAREN> AddTypeText(types) ( <COMMA> AddTypeText(types) )* <RPAREN> ] <AS>
    {
        final TokenScans rest = ahead();
        final Syntax prepared = rest.prepared(name, types, source);
        continueAfter(rest.last());
        return prepared;
    }
|   <EXECUTE> name = Identifier() [ values = Texts() ] { return new Preparation.Execute(name, values); }
|   <DEALLOCATE> [ LOOKAHEAD(1) <PREPARE> ] ( <ALL> | name = Identifier() ) { return new Preparation.Deallocate(name); }
}

void AddTypeText(List<String> types) : { final Token first = getToken(1); }
{
    DataType() { types.add(source.between(first, token)); }
}

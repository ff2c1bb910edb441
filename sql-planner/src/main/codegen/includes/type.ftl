<#-- Types. Other systems' spellings become the standard ones here. -->

SqlDataTypeSpec DataType() :
{
    SqlTypeNameSpec type;
    final Span s = Span.of();
}
{
    ( LOOKAHEAD(2) type = NestedTypeName() | type = TypeName() { type = TypeAliases.resolve(type); } )
    { s.add(type.getParserPos()); }
    (
        LOOKAHEAD(2) ( <LBRACKET> <RBRACKET> | <ARRAY> )
        { type = new SqlCollectionTypeNameSpec(type, SqlTypeName.ARRAY, getPos()); }
    )*
    { return new SqlDataTypeSpec(type, s.end(this)); }
}

SqlTypeNameSpec NestedTypeName() :
{
    final SqlDataTypeSpec first;
    final SqlDataTypeSpec second;
    final List<SqlIdentifier> names = new ArrayList<SqlIdentifier>();
    final List<SqlDataTypeSpec> types = new ArrayList<SqlDataTypeSpec>();
}
{
    ( <ARRAY> | <LIST> ) ( <LT> first = DataType() <GT> | <LPAREN> first = DataType() <RPAREN> )
    { return new SqlCollectionTypeNameSpec(first.getTypeNameSpec(), SqlTypeName.ARRAY, getPos()); }
|
    <MAP>
    (
        <LT> first = DataType() <COMMA> second = DataType() <GT>
    |   <LPAREN> first = DataType() <COMMA> second = DataType() <RPAREN>
    )
    { return new SqlMapTypeNameSpec(first, second, getPos()); }
|
    ( <STRUCT> | <ROW> )
    ( <LT> AddStructFields(names, types) <GT> | <LPAREN> AddStructFields(names, types) <RPAREN> )
    { return new SqlRowTypeNameSpec(getPos(), names, types); }
}

void AddStructFields(List<SqlIdentifier> names, List<SqlDataTypeSpec> types) :
{
    final SqlIdentifier name;
    final SqlDataTypeSpec type;
}
{
    name = SimpleIdentifier() [ <COLON> ] type = DataType() { names.add(name); types.add(type); }
    [ <COMMA> AddStructFields(names, types) ]
}

JAVACODE SqlDataTypeSpec typeOf(SqlTypeName name) {
    return new SqlDataTypeSpec(new SqlBasicTypeNameSpec(name, getPos()), getPos());
}

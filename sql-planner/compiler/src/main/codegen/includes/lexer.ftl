<#-- Tokens, and what the parser's class holds. -->

<@edit name="fields of the parser" from=r"^public class Grammar extends SqlAbstractParserImpl\s*\{">
@SuppressWarnings({"rawtypes", "unchecked", "deprecation"})
public class Grammar extends SqlAbstractParserImpl {
    SourceText source;

    /** The present statement's IN clause. */
    private String catalog;
</@edit>

<#-- Backticks quote as double quotes do. -->
<@edit name="backticks as quotes" from=r"^<BTID> +TOKEN"><DQID, BTID> TOKEN</@edit>

<#-- Names may be in any script. -->
<@edit name="letters of every script" from=r'"\\uf900"-"\\ufaff"'>"\\u2600"-"\\u2dff", "\\u3005"-"\\u3007", "\\u3190"-"\\ufdff", "\\ufe70"-"\\ufefe", "\\uff10"-"\\uffdc"</@edit>

<#-- Two slashes start no comment, and a hint is a comment like any other. -->
<@edit name="no // comments" from=r'\("//"\|"--"\)'>"--"</@edit>
<@edit name="hints as comments" from=r'HINT_BEG: "/\*\+"'>HINT_BEG: "\\u0000"</@edit>

<#-- All text is UTF-8, whatever character set a literal such as N'text' names. -->
<@edit name="no character sets" from=r"charSet = SqlParserUtil.getCharacterSet\(token.image\);"></@edit>

<#-- A dollar sign starts a quote or a numbered parameter, and so no name. -->
<@edit name="dollar signs in names" from=r"< IDENTIFIER: <LETTER> \(<LETTER>\|<DIGIT>\)\* >">< IDENTIFIER: <LETTER> (<LETTER>|<DIGIT>|"\$")* ></@edit>
<@edit name="no dollar sign among the letters" from=r'^ *"\\u0024",\n'></@edit>

<#-- The tag that ends a dollar quote is whatever began it, which no regular expression can say. -->
<DQID> TOKEN :
{
    < DOLLAR_QUOTE: "$" ( <LETTER> ( <LETTER> | <DIGIT> )* )? "$" > { DollarQuotes.read(matchedToken, input_stream); }
|   < BIT_STRING: ["b", "B"] "'" ( ~["'"] )* "'" >
|   < NUMBERED_PARAMETER: "$" ( ["0"-"9"] )+ >
}

<DQID> SKIP :
{
    "\u00a0" | "\ufeff" | "\u3000"
}

<DQID> TOKEN :
{
    < DOUBLE_COLON: "::" >
|   < TILDE: "~" >
|   < NOT_TILDE: "!~" >
|   < OTHER_OPERATOR: "#>>" | "#>" | "#" | "@>" | "<" "@" | "&&" | "~~" | "~~*" | "!~~" | "!~~*" | "^@" >
}

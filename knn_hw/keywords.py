"""The words that each target language keeps for itself: keywords, and names generated code uses."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERILOG = _words("""
    always and assign automatic begin buf bufif0 bufif1 case casex casez cell cmos config deassign
    default defparam design disable edge else end endcase endconfig endfunction endgenerate
    endmodule endprimitive endspecify endtable endtask event for force forever fork function
    generate genvar highz0 highz1 if ifnone incdir include initial inout input instance integer
    join large liblist library localparam macromodule medium module nand negedge nmos nor
    noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0 pull1
    pulldown pullup pulsestyle_ondetect pulsestyle_onevent rcmos real realtime reg release repeat
    rnmos rpmos rtran rtranif0 rtranif1 scalared showcancelled signed small specify specparam
    strong0 strong1 supply0 supply1 table task time tran tranif0 tranif1 tri tri0 tri1 triand
    trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor xnor xor
    bool wone wreal
""")

SYSTEMVERILOG = VERILOG | _words("""
    accept_on alias always_comb always_ff always_latch assert assume before bind bins binsof bit
    break byte chandle checker class clocking const constraint context continue cover covergroup
    coverpoint cross dist do endchecker endclass endclocking endgroup endinterface endpackage
    endprogram endproperty endsequence enum eventually expect export extends extern final
    first_match foreach forkjoin global iff ignore_bins illegal_bins implements implies import
    inside int interconnect interface intersect join_any join_none let local logic longint matches
    modport nettype new nexttime null package packed priority program property protected pure rand
    randc randcase randsequence ref reject_on restrict return s_always s_eventually s_nexttime
    s_until s_until_with sequence shortint shortreal soft solve static string strong struct super
    sync_accept_on sync_reject_on tagged this throughout timeprecision timeunit type typedef union
    unique unique0 until until_with untyped var virtual void wait_order weak wildcard with within
    mailbox process semaphore std
""")

VHDL = _words("""
    abs access after alias all and architecture array assert assume assume_guarantee attribute
    begin block body buffer bus case component configuration constant context cover default
    disconnect downto else elsif end entity exit fairness file for force function generate generic
    group guarded if impure in inertial inherit inout is label library linkage literal loop map mod
    nand new next nor not null of on open or others out package parameter port postponed private
    procedure process property protected pure range record register reject release rem report
    restrict restrict_guarantee return rol ror select sequence severity shared signal sla sll sra
    srl strong subtype then to transport type unaffected units until use variable view vmode vpkg
    vprop vunit wait when while with xnor xor
    bit boolean character false ieee integer natural numeric_std positive real resize rising_edge
    shift_left shift_right signed std std_logic std_logic_1164 std_logic_vector std_match string
    time to_integer to_signed to_unsigned true unsigned work
""")

C = _words("""
    alignas alignof asm auto bool break case char const constexpr continue default do double else
    enum extern false float for goto if inline int long nullptr register restrict return short
    signed sizeof static static_assert struct switch thread_local true typedef typeof
    typeof_unqual union unsigned void volatile while
    assert errno features limits linux main math stdbool stddef stdint stdio stdlib string unix NULL
    EOF
""")

CPP = C | _words("""
    and and_eq bitand bitor catch char16_t char32_t char8_t class co_await co_return co_yield
    compl concept const_cast consteval constinit decltype delete dynamic_cast explicit export
    friend mutable namespace new noexcept not not_eq operator or or_eq private protected public
    reinterpret_cast requires static_cast template this throw try typeid typename using virtual
    wchar_t xor xor_eq std
""")

JAVA = _words("""
    abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface
    long native new null package permits private protected public record return sealed short
    static strictfp super switch synchronized this throw throws transient true try var void
    volatile while yield java
    Double Float IllegalArgumentException Integer Math Object Prediction Sampler Search String
    StringBuilder System
""")

RUST = _words("""
    Self abstract as async await become box break const continue crate do dyn else enum extern
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref
    return self static struct super trait true try type typeof unsafe unsized use virtual where
    while yield alloc core std
""")

PYTHON = _words("""
    False None True and as assert async await break class continue def del elif else except
    finally for from global if import in is lambda nonlocal not or pass raise return try while
    with yield
    abc collections dataclasses enum functools inspect math numbers numpy operator os random re sys
    types typing
""")

MATLAB = _words("""
    break case catch classdef continue else elseif end for function global if otherwise parfor
    persistent return spmd switch try while
    do end_try_catch end_unwind_protect endfor endfunction endif endswitch endwhile until
    unwind_protect unwind_protect_cleanup
""")

STRUCTURED_TEXT = _words("""
    abstract action and any array at bool by byte case char class configuration constant continue
    date date_and_time dint do dt dword else elsif en end_action end_case end_class
    end_configuration end_for end_function end_function_block end_if end_interface end_method
    end_namespace end_program end_repeat end_resource end_step end_struct end_transition end_type
    end_var end_while eno exit extends f_edge false final for from function function_block if
    implements initial_step int interface internal ldate ldt lint lreal ltime ltod lword method
    mod namespace non_retain not null of on or overlap override private program protected public
    r_edge read_only read_write real ref ref_to repeat resource retain return sint step string
    struct super task then this time time_of_day to tod transition true type udint uint ulint until
    using usint var var_access var_config var_external var_global var_in_out var_input var_output
    var_temp wchar while with word wstring xor
    abs acos add asin atan cal concat cos ctd ctu ctud delete div eq exp expt f_trig find ge gt
    insert jmp ld le left len limit ln log lt max mid min move mul mux ne r r_trig replace ret
    right rol ror rs s sel shl shr sin sqrt sr st sub tan tof ton tp trunc
""")

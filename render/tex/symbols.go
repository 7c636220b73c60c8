package tex

// Each table is a list of pairs: a command's name, or _ for none, and its character.

const letterSymbols = `
alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ varkappa ϰ
lambda λ mu μ nu ν xi ξ omicron ο pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ
chi χ psi ψ omega ω Alpha Α Beta Β Gamma Γ Delta Δ Epsilon Ε Zeta Ζ Eta Η Theta Θ Iota Ι Kappa Κ Lambda Λ Mu Μ
Nu Ν Xi Ξ Omicron Ο Pi Π Rho Ρ Sigma Σ Tau Τ Upsilon Υ Phi Φ Chi Χ Psi Ψ Omega Ω partial ∂ imath ı jmath ȷ`

const ordinarySymbols = `
infty ∞ nabla ∇ ell ℓ hbar ℏ wp ℘ Re ℜ Im ℑ aleph ℵ emptyset ∅ varnothing ∅ forall ∀ exists ∃ nexists ∄ neg ¬ lnot ¬
top ⊤ bot ⊥ angle ∠ triangle △ square □ Box □ blacksquare ■ Diamond ◊ lozenge ◊ bigstar ★ checkmark ✓ complement ∁
degree ° surd √ sharp ♯ flat ♭ natural ♮ clubsuit ♣ diamondsuit ♢ heartsuit ♡ spadesuit ♠ vdots ⋮ S § P ¶ pounds £
euro € permil ‰ % % $ $ # # & & _ . _ @ _ "`

const binarySymbols = `
_ + pm ± mp ∓ times × div ÷ cdot ⋅ cdotp · centerdot ⋅ ast ∗ star ⋆ circ ∘ bullet ∙ cap ∩ cup ∪ uplus ⊎ sqcap ⊓ sqcup ⊔
vee ∨ lor ∨ wedge ∧ land ∧ setminus ∖ smallsetminus ∖ oplus ⊕ ominus ⊖ otimes ⊗ oslash ⊘ odot ⊙ boxplus ⊞ boxtimes ⊠
diamond ⋄ bigtriangleup △ bigtriangledown ▽ triangleleft ◁ triangleright ▷ dagger † dag † ddagger ‡ ddag ‡ amalg ⨿
wr ≀ ltimes ⋉ rtimes ⋊ intercal ⊺ _ −`

const relationSymbols = `
_ = _ : lt < gt > le ≤ leq ≤ ge ≥ geq ≥ leqslant ⩽ geqslant ⩾ leqq ≦ geqq ≧ ne ≠ neq ≠ ll ≪ gg ≫ lll ⋘ ggg ⋙ lesssim ≲
gtrsim ≳ lessapprox ⪅ gtrapprox ⪆ lessgtr ≶ gtrless ≷ nless ≮ ngtr ≯ nleq ≰ ngeq ≱ equiv ≡ sim ∼ nsim ≁ simeq ≃
backsim ∽ approx ≈ thickapprox ≈ approxeq ≊ cong ≅ ncong ≇ asymp ≍ doteq ≐ doteqdot ≑ fallingdotseq ≒ risingdotseq ≓
triangleq ≜ coloneqq ≔ coloneq ≔ eqqcolon ≕ propto ∝ varpropto ∝ prec ≺ succ ≻ preceq ⪯ succeq ⪰ preccurlyeq ≼
succcurlyeq ≽ in ∈ notin ∉ ni ∋ owns ∋ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇ subsetneq ⊊ supsetneq ⊋ nsubseteq ⊈
nsupseteq ⊉ sqsubseteq ⊑ sqsupseteq ⊒ nmid ∤ nparallel ∦ perp ⟂ Perp ⫫ Vbar ⫫ vdash ⊢ dashv ⊣ models ⊨
bowtie ⋈ smile ⌣ frown ⌢ therefore ∴ because ∵ to → rightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒
Leftarrow ⇐ Leftrightarrow ⇔ longrightarrow ⟶ longleftarrow ⟵ longleftrightarrow ⟷ Longrightarrow ⟹ Longleftarrow ⟸
Longleftrightarrow ⟺ mapsto ↦ longmapsto ⟼ hookrightarrow ↪ hookleftarrow ↩ rightsquigarrow ⇝ leadsto ⇝ nrightarrow ↛
nleftarrow ↚ nRightarrow ⇏ nLeftarrow ⇍ nLeftrightarrow ⇎ rightharpoonup ⇀ rightleftharpoons ⇌ rightrightarrows ⇉
nearrow ↗ searrow ↘ swarrow ↙ nwarrow ↖`

const (
	openingSymbols      = `_ ( lparen ( lbrack [ { { lbrace { langle ⟨ lfloor ⌊ lceil ⌈ llbracket ⟦ lvert | lVert ‖`
	closingSymbols      = `_ ) rparen ) rbrack ] } } rbrace } rangle ⟩ rfloor ⌋ rceil ⌉ rrbracket ⟧ rvert | rVert ‖`
	barSymbols          = `vert | Vert ‖ | ‖ _ / backslash \`
	tallRelationSymbols = `mid ∣ parallel ∥ uparrow ↑ downarrow ↓ updownarrow ↕ Uparrow ⇑ Downarrow ⇓`
	finalSymbols        = `_ ! _ ?`
	punctuationSymbols  = `_ , _ ; ldotp .`
	dotSymbols          = `ldots … dotsc … dotso … cdots ⋯ dotsb ⋯ dotsm ⋯ dotsi ⋯ ddots ⋱`
	sumSymbols          = `sum ∑ prod ∏ coprod ∐ bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀ bigoplus ⨁ bigotimes ⨂ bigodot ⨀ biguplus ⨄ bigsqcup ⨆`
	integralSymbols     = `int ∫ iint ∬ iiint ∭ oint ∮`
	arrowSymbols        = `xrightarrow → xleftarrow ← xleftrightarrow ↔ xRightarrow ⇒ xLeftarrow ⇐ xLeftrightarrow ⇔ xmapsto ↦`
)

// textSymbols are the commands of \text{…}.
const textSymbols = `
% % $ $ # # & & { { } } textbackslash \ textasciitilde ~ textasciicircum ^ textunderscore _ textbar | textless <
textgreater > textdollar $ textbraceleft { textbraceright } textendash – textemdash — textdegree ° textquotesingle '
textquoteleft ‘ textquoteright ’ textquotedblleft “ textquotedblright ” ldots … dots … S § P ¶ dag † ddag ‡ pounds £
ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ dh ð DH Ð dj đ DJ Đ th þ TH Þ textquotedbl " textellipsis …
guillemotleft « guillemotright » textexclamdown ¡ textquestiondown ¿ copyright © textcopyright © textregistered ®
texttrademark ™ textpm ± texttimes × textmu µ textsection § textperiodcentered · textslash / slash /`

// Names of functions, set upright. The second kind stacks its limits in a display.
const (
	functionNames = `arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log sec sin sinh tan tanh`
	limitNames    = `det gcd inf lim max min Pr sup plim`
)

// accentSymbols lists each accent's command, its combining character, and the
// spacing character that is set over the base.
var accentSymbols = []struct {
	narrow, wide string
	combining    rune
	spacing      string
}{
	{"hat", "widehat", '\u0302', "ˆ"},
	{"tilde", "widetilde", '\u0303', "˜"},
	{"check", "widecheck", '\u030c', "ˇ"},
	{"bar", "", '\u0304', "¯"},
	{"dot", "", '\u0307', "˙"},
	{"ddot", "", '\u0308', "¨"},
	{"acute", "", '\u0301', "´"},
	{"grave", "", '\u0300', "`"},
	{"breve", "", '\u0306', "˘"},
	{"mathring", "", '\u030a', "˚"},
	{"vec", "overrightarrow", '\u20d7', "→"},
	{"", "overleftarrow", '\u20d6', "←"},
}

// spaces gives widths in mu, of which 18 make an em.
var spaces = map[string]float64{
	`\,`: 3, `\thinspace`: 3, `\:`: 4, `\>`: 4, `\medspace`: 4, `\;`: 5, `\thickspace`: 5, `\!`: -3, `\negthinspace`: -3,
	controlSpace: 5, `~`: 5, `\space`: 5, `\enspace`: 9, `\quad`: 18, `\qquad`: 36,
}

// builtinMacros has a name and its body on each line.
const builtinMacros = `\dfrac {\displaystyle\frac{#1}{#2}}
\tfrac {\textstyle\frac{#1}{#2}}
\cfrac {\displaystyle\frac{#1}{#2}}
\nicefrac {}^{#1}\!/_{#2}
\binom {{#1}\choose{#2}}
\dbinom {\displaystyle\binom{#1}{#2}}
\tbinom {\textstyle\binom{#1}{#2}}
\substack \begin{subarray}{c}#1\end{subarray}
\stackrel \mathrel{\overset{#1}{#2}}
\bmod \mathbin{\mathrm{mod}}
\mod \mkern12mu\mathrm{mod}\,\,#1
\pmod \mkern8mu(\mathrm{mod}\mkern6mu#1)
\pod \mkern8mu(#1)
\colon \mkern2mu{:}\mkern6mu
\iff \;\Longleftrightarrow\;
\implies \;\Longrightarrow\;
\impliedby \;\Longleftarrow\;
\liminf \operatorname*{lim\,inf}
\limsup \operatorname*{lim\,sup}
\argmax \operatorname*{arg\,max}
\argmin \operatorname*{arg\,min}
\varGamma \mathit\Gamma
\varDelta \mathit\Delta
\varTheta \mathit\Theta
\varLambda \mathit\Lambda
\varPi \mathit\Pi
\varSigma \mathit\Sigma
\varPhi \mathit\Phi
\varPsi \mathit\Psi
\varOmega \mathit\Omega
\textcolor {\color{#1}#2}
\fbox \boxed{\text{#1}}
\mathstrut \vphantom{(}
\ensuremath {#1}
\smash {#1}
\cr \\
\newline \\
\nonumber
\notag
\allowbreak
\nobreak
\relax`

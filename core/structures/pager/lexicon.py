"""What paging controls are called, in many languages."""

import re

from core.semantics.lexicon import compile_words

NEXT = compile_words(
    """next forward older weiter* nächst* vor vorwärts ältere* suivant* suiv prochain* anciens
    siguiente* sig próxim* seguinte* adelante avançar antiguos successiv* prossim* avanti següent
    volgende verder oudere nästa neste næste næsta äldre eldre ældre seuraav* järgmi* nākam* kitas
    toliau następn* dalej starsze další* ďalš* následující naslednj* sljedeć* sledeć* következő
    tovább următo* înainte sonraki ileri επόμεν* след* далее дальше вперёд наступн* далі напред
    التالي* التالى بعدی بعد اگلا הבא* अगला अगले आगे পরবর্তী berikut* selanjutnya seterusnya lanjut
    tiếp sau kế susunod inayofuata nesaf hurrengo* näächst* tjetra
    შემდეგ* հաջորդ* келесі keyingi növbəti அடுத்த* తదుపరి पुढील antigos""",
    "次 つぎ 下一 下页 下頁 后页 後頁 다음 ถัดไป ต่อไป",
)
MORE = compile_words(
    """more mehr weitere* plus davantage suite más mais més altr* più ancora meer mer mera mere
    fler flere lisää rohkem vairāk daugiau więcej kolejn* více další* viac več više több tovább*
    mai_mult* daha devam* περισσότερ* ещё еще больше ще більше още повече المزيد مزيد أكثر بیشتر
    مزید עוד נוספ* और अधिक আরও lebih lainnya lagi thêm zaidi additional further
    gehiago meira fleiri rhagor mwy još viacej shumë მეტი ավելին көбірек மேலும் మరిన్ని""",
    "もっと さらに 続き 更多 더 เพิ่มเติม ดูเพิ่ม",
)
LOAD = compile_words(
    """load show see view display fetch laden nachladen anzeigen zeigen zeige charger afficher
    voir cargar mostrar ver carregar carica mostra vedi laad toon tonen bekijk ladda visa vis last
    indlæs se näytä lataa pokaż załaduj wczytaj zobacz načíst zobrazit zobraziť načítať prikaži
    učitaj betöltése mutass încarcă arată vezi göster yükle gör φόρτωση δείτε показать загрузить
    показати завантажити покажи зареди تحميل عرض إظهار نمایش مشاهده بارگذاری טען טענו הצג הציגו
    देखें दिखाएं लोड muat tampilkan lihat xem tải inn
    kuva rādīt ielādēt rodyti naloži kargatu erakutsi sýna llwytho dangos carrega veure exibir""",
    "見る みる 表示 読み込 加载 加載 載入 查看 显示 顯示 보기 불러오 โหลด แสดง ดู",
)
ALL = compile_words(
    "all remaining alle* tout tous toutes todo* toda* tutt* alla kaikki wszystk* vše tüm*"
    " все всё الكل",
    "すべて 全部 모두",
)
PAGE = compile_words(
    """page* seite* página* pagin* pàgina sida side sivu* stron* stran* oldal sayfa* σελίδα стр*
    сторінка صفح* الصفح* עמוד העמוד דף לעמוד पृष्ठ पेज halaman trang""",
    "ページ 頁 页 페이지 หน้า",
)
RESULTS = compile_words(
    """result* items products entries records posts articles listings matches hits jobs rows
    ergebnis* treffer produkte artikel einträge beiträge produits annonces productos produtos
    artículos registros risultati prodotti producten träffar treff tulosta wynik* výsledk*
    találat* rezultat* sonuç* ürün αποτελέσματα результат* товар* запис* نتيجة نتائج النتائج نتیجه
    תוצאות परिणाम hasil kết_quả""",
    "件 条 條 筆 结果 結果 건 개 รายการ",
)
FILLERS = compile_words(
    """go goto to the of current click here button de la le les des du zur zum die naar ir a à al
    alla aller gehe vai para till til na на к перейти до إلى ke""",
    "へ の に 去 到 으로 로",
)
PREVIOUS = compile_words(
    """prev previous newer vorherig* vorige* neuere* précédent* préc récents anterior* recientes
    precedent* recenti nieuwere föregående forrige nyare nyere edelli* eelmi* iepriekš* ankstesn*
    poprzedni* nowsze předchozí predchádzajúc* prejšnj* prethodn* előző önceki προηγούμεν* пред
    предыдущ* предишн* попередн* السابق* قبلی הקודם पिछला पिछले sebelum* trước nakaraan blaenorol""",
    "前へ 前の 前ページ 前页 前頁 上一 上页 上頁 이전 ก่อนหน้า",
)
RETURN = compile_words(  # one page back, or out of the list altogether
    "back zurück retour atrás voltar indietro terug tilbage tilbake tillbaka wstecz zpět назад",
    "戻る 返回",
)
FIRST = compile_words(
    """first erste anfang premi* début primer* primeir* prima primo eerste första første ensimmäi*
    pierwsz* první első ilk перв* перш* начало الأول* הראשון pertama""",
    "首页 首頁 第一 最初 先頭 처음",
)
LAST = compile_words(
    """last oldest letzte* derni* últim* laatste sista siste sidste viimei* ostatni* poslední
    utolsó son послед* конец الأخير* آخر* האחרון terakhir cuối""",
    "末页 尾页 最后 最後 마지막",
)
ENDS = re.compile(f"{FIRST.pattern}|{LAST.pattern}")
BACK = re.compile(f"{PREVIOUS.pattern}|{RETURN.pattern}|{ENDS.pattern}")
BY_AGE = compile_words(  # these may run against the page numbers
    """older newer ältere* neuere* anciens récents antiguos recientes antigos recenti oudere
    nieuwere äldre nyare eldre ældre nyere starsze nowsze"""
)
PERIOD = compile_words("day week tag woche jour semaine día dia semana giorno settimana", "週 周")
GO = compile_words("ok jump submit apply los valider", "跳转 确定 移動 이동")

# The words of counters and totals.
TO = compile_words("to through bis a au al hasta até tot till til do до по إلى", "到 至 から")
OF = compile_words(
    "of von sur de di van av af из із з от z ze od din από من از מתוך dari trong_số",
    "中 共 중 จาก",
)
TOTAL = compile_words(
    """total* insgesamt gesamt* totaal totalt yhteensä łącznie razem celkem összesen toplam всего
    усього итого""",
    "共 合計 全 총 전체",
)
FOUND = compile_words(
    """found for in matching gefunden für trouvé* pour encontrad* trovat* gevonden znalezion*
    nalezeno найден* знайдено bulundu""",
    "找到",
)
ROUGHLY = compile_words(
    """about around approx* over more_than at_least up_to ca circa etwa ungefähr über mehr_als
    environ plus_de aproximadamente más_de mais_de cerca oltre około ponad около более примерно""",
    "約 约 以上 약",
)
PART_ONLY = compile_words(  # a page size, or a pick from the list
    """per pro par por je na_stron* на_странице size top latest last new showing displaying left
    remaining""",
    "每页 每頁 ずつ",
)
NOT_RECORDS = compile_words(
    """selected checked ausgewählt sélectionné* seleccionad* selecionad* selezionat* geselecteerd
    выбран* basket cart bag warenkorb panier carrito cesta carrello корзин* star stars sterne*
    étoiles estrellas step steps schritt étape paso days hours minutes""",
    "選択 已选 선택 カート 购物车",
)

# What else "next" and "more" are said of: things to do, single things, and lists beside the list.
ACTIONS = compile_words(
    """filter* filtr* suodat* фильтр* фільтр* الفلاتر فلاتر מסננים option* opcion* opções action*
    aktion* acciones tools settings read learn lesen erfahren savoir lire leer saber saiba leggi
    lees läs czytaj читать подробнее узнать اقرأ about info* detail* detalle* less fewer weniger
    moins menos step* schritt étape paso passo etapa stap krok шаг delivery accept* agree* allow*
    consent* cookie* akzeptier* zustimm* aceptar aceitar accett* принять buy order pay payment
    basket cart checkout kaufen bestellen warenkorb kasse panier acheter comprar купить subscribe
    unsubscribe sign log_in log_out login logout register upgrade delete remove trash empty clear
    reset discard archive cancel undo löschen entfernen leeren supprimer eliminar borrar elimina
    excluir verwijderen usuń удалить add create edit save submit send confirm apply approve reject
    publish mark vote rate like follow share invite report speichern senden hinzufügen enregistrer
    envoyer ajouter guardar enviar añadir сохранить отправить добавить search suche* rechercher
    buscar поиск history refresh reload update export import download upload print sort""",
    """絞り込 フィルタ 条件 詳しく 詳細 筛选 篩選 了解 详情 필터 同意 동의 削除 删除 刪除 삭제 保存
    저장 送信 提交 購入 购买 구매 一步 ステップ 단계 操作""",
)
ONE_THING = compile_words(
    """slide image photo picture video track post article story chapter lesson episode question
    topic thread product item message task month year bild foto imagen diapositi* слайд* monat mois
    mes""",
    "スライド 画像 一章 一篇",
)
SIDE_LISTS = compile_words(
    """comment* comentari* kommentar* комментари* replies antworten reviews bewertungen avis tags
    categor* catégor* kategori* категор* brands marken colors colours sizes images photos pictures
    fotos bilder related similar recommend* suggestions notifications""",
    "コメント 评论 댓글",
)
ACTION_ICONS = {
    "trash", "delete", "remove", "history", "refresh", "reload", "export", "download", "print",
    "edit", "save", "send", "share", "cart", "logout", "play", "redo", "reply",
}  # fmt: skip
LOADING = compile_words(
    """loading lädt wird_geladen chargement cargando carregando caricamento laddar laster indlæser
    ladataan ładowanie wczytywanie načítání betöltés yükleniyor загрузка завантаження جار_التحميل
    جاري_التحميل טוען memuat đang_tải""",
    "読み込み中 加载中 載入中 正在加载 로딩 กำลังโหลด",
)

FORWARD_ARROWS = "›>→⇒⟩〉❯❭▶▸►▷➔➜➝➞➡⟶⮕»≫"
BACKWARD_ARROWS = "‹<←⇐⟨〈❮❬◀◂◄◁⟵⬅«≪"


def simplify(label: str) -> str:
    """A folded label with one word for each phrase whose parts would mislead.

    >>> simplify("moins recents »"), simplify("« more recent"), simplify("next search results")
    ('older »', '« newer', 'next results')
    """
    label = re.sub(r"\b(?:less|moins|menos?|minder) reci?ent\w*", "older", label)
    label = re.sub(r"\b(?:more|plus|mas|mais|piu|meer) reci?ent\w*(?!.*\w\w)", "newer", label)
    return label.replace("search result", "result")


def find_other_words(label: str) -> list[str]:
    """Those of a folded label that are not about paging.

    >>> find_other_words("load 20 more teapots")
    ['teapots']
    """
    for words in (NEXT, MORE, LOAD, ALL, PAGE, RESULTS, BACK, FILLERS):
        label = words.sub(" ", label)
    return re.findall(r"[^\W\d_]{2,}", label)

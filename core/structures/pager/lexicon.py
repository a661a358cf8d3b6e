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
    tiếp sau kế susunod inayofuata nesaf""",
    "次 つぎ 下一 下页 下頁 后页 後頁 다음 ถัดไป ต่อไป",
)
MORE = compile_words(
    """more mehr weitere* plus davantage suite más mais més altr* più ancora meer mer mera mere
    fler flere lisää rohkem vairāk daugiau więcej kolejn* více další* viac več više több tovább*
    mai_mult* daha devam* περισσότερ* ещё еще больше ще більше още повече المزيد مزيد أكثر بیشتر
    مزید עוד נוספ* और अधिक আরও lebih lainnya lagi thêm zaidi""",
    "もっと さらに 続き 更多 더 เพิ่มเติม ดูเพิ่ม",
)
LOAD = compile_words(
    """load show see view display fetch laden nachladen anzeigen zeigen zeige charger afficher
    voir cargar mostrar ver carregar carica mostra vedi laad toon tonen bekijk ladda visa vis last
    indlæs se näytä lataa pokaż załaduj wczytaj zobacz načíst zobrazit zobraziť načítať prikaži
    učitaj betöltése mutass încarcă arată vezi göster yükle gör φόρτωση δείτε показать загрузить
    показати завантажити покажи зареди تحميل عرض إظهار نمایش مشاهده بارگذاری טען טענו הצג הציגו
    देखें दिखाएं लोड muat tampilkan lihat xem tải""",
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
BACK = compile_words(
    """prev previous back first newer last zurück vorherig* erste letzte* précédent* premi* derni*
    anterior* primer* últim* precedente indietro vorige laatste föregående forrige sista siste
    sidste edelli* viimei* poprzedni* ostatni* předchozí poslední előző utolsó önceki son пред*
    назад перв* послед* конец попередн* السابق* الأخير* قبلی آخر* הקודם האחרון पिछला sebelum*
    trước cuối""",
    "前 上一 首页 末页 尾页 最初 最後 이전 처음 마지막 ก่อนหน้า",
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


def find_other_words(label: str) -> list[str]:
    """Those of a folded label that are not about paging.

    >>> find_other_words("load 20 more teapots")
    ['teapots']
    """
    for words in (NEXT, MORE, LOAD, ALL, PAGE, RESULTS, BACK, FILLERS):
        label = words.sub(" ", label)
    return re.findall(r"[^\W\d_]{2,}", label)
